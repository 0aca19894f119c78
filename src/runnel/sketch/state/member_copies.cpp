#include "runnel/sketch/state/member_copies.hpp"

#include "runnel/compute/transfer.hpp"

namespace runnel {

std::vector<int64_t> indices_in(const std::vector<IndexRange>& ranges) {
    std::vector<int64_t> indices;
    for (const IndexRange& range : ranges) {
        for (int64_t index = range.first; index < range.end(); ++index) indices.push_back(index);
    }
    return indices;
}

std::vector<IndexRange> ranges_of(const std::vector<int64_t>& indices) {
    std::vector<IndexRange> ranges;
    for (const int64_t index : indices) {
        if (ranges.empty() || ranges.back().end() != index) ranges.push_back({index, 0});
        ++ranges.back().count;
    }
    return ranges;
}

void copy_member(Device& device, const FieldLayout& field, const FieldCopy& from,
                 int64_t from_member, const FieldCopy& to, int64_t to_member) {
    const int64_t words = field.bytes() / 4;
    copy_elements(device, from.memory->as_words(), from_member * words, to.memory->as_words(),
                  to_member * words, words);
}

MemberResults::MemberResults(State& state, FieldLayouts fields)
    : state_(state), fields_(std::move(fields)) {
    for (const FieldLayout& field : fields_) kept_.push_back(state.fields[field.number].new_copy());
}

void MemberResults::keep(int64_t member) {
    for (size_t index = 0; index < fields_.size(); ++index) {
        const FieldLayout& field = fields_[index];
        copy_member(state_.device, field, state_.fields[field.number].stored(),
                    state_.selected ? 0 : member, kept_[index], member);
    }
}

void MemberResults::restore() {
    for (size_t index = 0; index < fields_.size(); ++index) {
        Field& field = state_.fields[fields_[index].number];
        if (!field.frozen) field.restore(std::move(kept_[index]));
    }
    ++state_.version;
}

}  // namespace runnel
