#pragma once

#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// The members in these ranges, and the fewest ranges that have these members, which ascend.
std::vector<int64_t> indices_in(const std::vector<IndexRange>& ranges);
std::vector<IndexRange> ranges_of(const std::vector<int64_t>& indices);

/// Copies one member's values of a field between two of its copies, each of which may hold one
/// member or all.
void copy_member(Device& device, const FieldLayout& field, const FieldCopy& from,
                 int64_t from_member, const FieldCopy& to, int64_t to_member);

/// Gathers the results of an ensemble's members that finish some work at different times.
class MemberResults {
public:
    /// The state must outlive the object.
    MemberResults(State& state, FieldLayouts fields);

    /// Keeps this member's part of the fields' present values.
    void keep(int64_t member);
    /// Gives the fields what was kept, which must by now cover every active member.
    void restore();

private:
    State& state_;
    FieldLayouts fields_;
    std::vector<FieldCopy> kept_;
};

}  // namespace runnel
