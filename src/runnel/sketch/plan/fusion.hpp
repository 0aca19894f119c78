#pragma once

#include "runnel/sketch/plan/pass_plan.hpp"

namespace runnel {

/// Decides how many runs of a stencil to make per trip to memory. It sets the plan's form, knobs,
/// and either its fused kernels or the reason why it has none.
void plan_fusion(const PlanInputs& inputs, int64_t consecutive_runs, PassPlan& plan);

}  // namespace runnel
