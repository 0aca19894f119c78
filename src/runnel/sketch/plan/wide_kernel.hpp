#pragma once

#include "runnel/sketch/plan/pass_plan.hpp"

namespace runnel {

/// Turns the cell kernels of a wide 2-D stencil into ones that read from tiles in shared memory,
/// where those fit and should be faster.
void plan_wide_kernels(const PlanInputs& inputs, PassPlan& plan);

}  // namespace runnel
