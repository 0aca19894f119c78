#pragma once

#include "runnel/sketch/plan/kernel_plan.hpp"

namespace runnel {

/// Adds the values that the templates of pairs and neighbors passes take.
void add_pair_slots(const BoundPass& pass, const KernelPlan& kernel, Slots& slots, Lists& lists);

}  // namespace runnel
