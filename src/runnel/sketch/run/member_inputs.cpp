#include "runnel/sketch/run/member_inputs.hpp"

#include <utility>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

const Shape& shape_of_input(const LoadedArray& input) {
    return input.unread ? input.unread->shape : input.array.shape();
}

bool has_member_axis(const Sketch& sketch, const std::string& name, const LoadedArray& input) {
    const FieldSpec& field = require_named(sketch.fields, name, "field");
    const size_t axes = field.shape.size() + (field.type.components > 1 ? 1 : 0);
    return input.content == Content::array && shape_of_input(input).size() == axes + 1;
}

void require_input_members(const std::string& name, const Shape& shape, int64_t count) {
    if (shape.front() == count) return;
    throw_input_error("the input for '{}' is {}, so it has {} members, and the sweep has {}", name,
                      describe(shape), shape.front(), count);
}

void require_saved_members(int64_t saved, int64_t count) {
    if (saved != count)
        throw_input_error("the checkpoint has {} members, and the run {}", saved, count);
}

}  // namespace

std::map<std::string, HostArray> take_member_inputs(const Sketch& sketch,
                                                    const Variation& variation,
                                                    std::map<std::string, LoadedArray>& inputs) {
    std::map<std::string, HostArray> taken;
    for (auto& [name, input] : inputs) {
        const FieldSpec& field = require_named(sketch.fields, name, "field");
        if (!variation.is_ensemble || !has_member_axis(sketch, name, input)) continue;
        const Shape shape = input.array.shape();
        require_input_members(name, shape, variation.members);
        HostArray all = convert(std::move(input.array), field.type.dtype);
        input.array = {all.dtype(), Shape(shape.begin() + 1, shape.end())};
        std::ranges::copy(all.bytes().first(input.array.bytes().size()),
                          input.array.bytes().begin());
        taken.emplace(name, std::move(all));
    }
    return taken;
}

HostArray for_all_members(HostArray values, const Shape& wanted) {
    if (values.shape().size() == wanted.size()) return values;
    Shape shape = values.shape();
    shape.insert(shape.begin(), wanted.front());
    HostArray all(values.dtype(), shape);
    for (int64_t member = 0; member < wanted.front(); ++member)
        std::ranges::copy(values.bytes(),
                          all.bytes().begin() + member * std::ssize(values.bytes()));
    return all;
}

std::span<std::byte> bytes_of_members(HostArray& values, IndexRange members) {
    const int64_t each = row_bytes_of(values.dtype(), values.shape());
    return values.bytes().subspan(members.first * each, members.count * each);
}

HostArray copy_of_members(const HostArray& values, IndexRange members) {
    HostArray part(values.dtype(), with_rows(values.shape(), members.count));
    const int64_t first = members.first * row_bytes_of(values.dtype(), values.shape());
    std::ranges::copy(values.bytes().subspan(first, part.bytes().size()), part.bytes().begin());
    return part;
}

void share_member_inputs(const Sketch& sketch, std::map<std::string, LoadedArray>& inputs) {
    for (auto& [name, input] : inputs) {
        if (input.unread || !has_member_axis(sketch, name, input)) continue;
        const DType dtype = input.array.dtype();
        const auto all = std::make_shared<HostArray>(std::exchange(input.array, {dtype, {0}}));
        input.unread = {dtype, all->shape(),
                        [all](IndexRange members) { return copy_of_members(*all, members); }};
    }
}

void keep_input_members(const Sketch& sketch, std::map<std::string, LoadedArray>& inputs,
                        IndexRange kept, int64_t count) {
    for (auto& [name, input] : inputs) {
        if (!has_member_axis(sketch, name, input)) continue;
        require_input_members(name, shape_of_input(input), count);
        input.array = input.unread ? input.unread->read(kept) : copy_of_members(input.array, kept);
        input.unread.reset();
    }
}

Checkpoint with_whole_fields(Checkpoint saved) {
    for (SavedField& field : saved.fields) {
        if (const auto unread = std::exchange(field.unread, {}))
            field.values = unread->read(all_rows_of(unread->shape));
    }
    if (const auto check_sum = std::exchange(saved.check_sum, {})) check_sum();
    return saved;
}

Checkpoint with_members(const Checkpoint& saved, IndexRange kept, int64_t count) {
    Checkpoint own = stand_in_for(saved, count);
    for (size_t index = 0; index < own.fields.size(); ++index) {
        const SavedField& field = saved.fields[index];
        HostArray values =
            field.unread ? field.unread->read(kept) : copy_of_members(field.values, kept);
        if (kept.count > 0) own.fields[index].values = std::move(values);
    }
    if (saved.check_sum) saved.check_sum();
    if (saved.timelines.size() > 1 && kept.count > 0)
        own.timelines.assign(saved.timelines.begin() + kept.first,
                             saved.timelines.begin() + kept.end());
    return own;
}

Checkpoint stand_in_for(Checkpoint saved, int64_t count) {
    for (SavedField& field : saved.fields) {
        const Shape shape = field.unread ? field.unread->shape : field.values.shape();
        require_saved_members(all_rows_of(shape).count, count);
        field.values = {field.values.dtype(), with_rows(shape, 1)};
        field.unread.reset();
    }
    saved.check_sum = nullptr;
    if (saved.timelines.size() > 1) {
        require_saved_members(std::ssize(saved.timelines), count);
        saved.timelines.resize(1);
    }
    return saved;
}

}  // namespace runnel
