#pragma once

#include "runnel/sketch/plan/kernel_plan.hpp"

namespace runnel {

/// The kernel of a compute, fragment or Shadertoy pass. A compute kernel has no launches yet,
/// because only the driver knows for sure what group size the user's code declares.
KernelPlan plan_raw_kernel(const PlanInputs& inputs, const PassSpec& spec, const BoundPass& pass);

/// One dispatch of a raw compute kernel: a box of its groups, by axis with x first.
struct RawDispatch {
    std::array<int64_t, 3> first_group{};
    std::array<int64_t, 3> groups{};
    /// The threads in the box.
    int64_t count = 1;
};

/// Covers the grid with groups of this size, in dispatches that fit the launch budget.
std::vector<RawDispatch> plan_raw_dispatches(const gl::Capabilities& device, const Grid& grid,
                                             const Cost& cell,
                                             const std::array<int, 3>& group_size);

}  // namespace runnel
