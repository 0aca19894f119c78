#pragma once

#include "runnel/sketch/plan/step_plan.hpp"

namespace runnel {

/// Finds the passes of a phase that fuse: all those of a step, or else those under a repeat, or
/// else neighbours in the step. It gives each of the others its reason.
void plan_fused_groups(const PlanInputs& inputs, Phase phase, PhasePlan& plan);

}  // namespace runnel
