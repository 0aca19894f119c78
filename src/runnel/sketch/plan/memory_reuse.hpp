#pragma once

#include "runnel/sketch/plan/pass_plan.hpp"

// Spares a map or stencil the loads, stores and second copies that its code provably does not need.

namespace runnel {

/// Stops reading the old values that the code overwrites unseen. It moves the fields that only take
/// another's value to `plan.shared`, and returns those that a kernel must still write.
FieldLayouts drop_needless_traffic(PassPlan& plan);

/// Lets the pass's kernel write over fields of which each cell reads only its own value.
void plan_overwrites(PassPlan& plan);

/// Lets the pass's kernel write the fields that have slack over rows that it has done with.
void plan_streaming(const gl::Capabilities& device, PassPlan& plan);

}  // namespace runnel
