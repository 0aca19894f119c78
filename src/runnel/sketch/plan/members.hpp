#pragma once

#include "runnel/sketch/plan/pass_plan.hpp"

namespace runnel {

// How the members of an ensemble share launches.

/// Refuses options and sizes with which an ensemble cannot run.
void check_ensemble(const PlanInputs& inputs);

/// As `plan_pass`. A pass whose launches cannot take several members is planned for one, and
/// marked to run for each in turn.
PassPlan plan_for_members(const PlanInputs& inputs, const PassSpec& spec, uint32_t stream);

/// The most members that fit one launch of this kernel.
int64_t members_per_launch(const gl::Capabilities& device, const BoundPass& pass,
                           const KernelPlan& kernel);

}  // namespace runnel
