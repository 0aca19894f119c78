#pragma once

#include "runnel/sketch/model/ensemble.hpp"

namespace runnel {

// Arrays for an ensemble, which may have a first axis of members or serve them all.

/// Takes out the inputs that have a first axis of members, and leaves the first member of each.
std::map<std::string, HostArray> take_member_inputs(const Sketch& sketch,
                                                    const Variation& variation,
                                                    std::map<std::string, LoadedArray>& inputs);

/// The array, repeated along a new first axis unless it already has the `wanted` number of axes.
HostArray for_all_members(HostArray values, const Shape& wanted);

}  // namespace runnel
