#pragma once

#include "runnel/sketch/plan/pass_plan.hpp"

namespace runnel {

/// Turns the cell kernels of a map or stencil into ones that move whole vectors, where that is
/// possible and should be faster. It adds the knobs of both kinds.
void plan_vector_kernels(const PlanInputs& inputs, PassPlan& plan);

}  // namespace runnel
