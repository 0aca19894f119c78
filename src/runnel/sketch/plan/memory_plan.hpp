#pragma once

#include "runnel/sketch/plan/plan_inputs.hpp"

namespace runnel {

/// Refuses fields that the device cannot hold, and says what size would fit.
void require_room(const PlanInputs& inputs, int64_t bytes_in_use);

}  // namespace runnel
