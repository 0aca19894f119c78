#pragma once

#include "runnel/sketch/analysis/user_code.hpp"

namespace runnel {

/// A bit for each item of a field of arrays. Any other field has one item.
using ItemSet = uint64_t;

/// The items that the code may read in the rows before a cell's own, and in those after it. Where
/// the text does not tell, an item counts as read. Of the `params`, only those that GLSL sees as
/// constants matter.
std::array<ItemSet, 2> items_read_in_other_rows(const UserCode& code, const FieldSpec& field,
                                                const Sketch& sketch, const ParamValues& params);

}  // namespace runnel
