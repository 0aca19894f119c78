#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"

// Which cells a pass really reads, which may be far fewer than its radius allows.

namespace runnel {

/// The offsets that one read may have: from `low` to `high` along each axis, x first.
struct OffsetBox {
    std::array<int, 3> low{};
    std::array<int, 3> high{};

    bool moves_along(int axis) const { return low.at(axis) != 0 || high.at(axis) != 0; }
};

/// The boxes of the pass's reads of a field. The first is the cell itself.
std::vector<OffsetBox> boxes_read(const BoundPass& pass, const std::string& field);
/// No cell reads another's value of the field.
bool reads_own_cell_only(const BoundPass& pass, const std::string& field);
/// Some read may turn out to be beyond the radius or outside an array.
bool may_stray(const BoundPass& pass);

/// A number of cells for each axis, and then for the low and the high side.
using Reach = std::array<std::array<int, 2>, 3>;

/// How far the pass reads the field, with the cells that a mirror turns its reads to.
Reach reach_of(const BoundPass& pass, const FieldLayout& field);

}  // namespace runnel
