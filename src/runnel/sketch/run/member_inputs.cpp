#include "runnel/sketch/run/member_inputs.hpp"

#include "runnel/core/named.hpp"

namespace runnel {

std::map<std::string, HostArray> take_member_inputs(const Sketch& sketch,
                                                    const Variation& variation,
                                                    std::map<std::string, LoadedArray>& inputs) {
    std::map<std::string, HostArray> taken;
    for (auto& [name, input] : inputs) {
        const FieldSpec& field = require_named(sketch.fields, name, "field");
        const Shape shape = input.array.shape();
        const size_t axes = field.shape.size() + (field.type.components > 1 ? 1 : 0);
        if (!variation.is_ensemble || input.content != Content::array || shape.size() != axes + 1)
            continue;
        if (shape.front() != variation.members) {
            throw_input_error(
                "the input for '{}' is {}, so it has {} members, and the sweep has {}", name,
                describe(shape), shape.front(), variation.members);
        }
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

}  // namespace runnel
