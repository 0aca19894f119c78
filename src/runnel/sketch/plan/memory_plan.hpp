#pragma once

#include "runnel/sketch/plan/step_plan.hpp"

// Whether a sketch fits the device's memory. A refusal says what size would fit.

namespace runnel {

/// Refuses fields of which the device cannot hold even one copy. It needs no plan, so it comes
/// before anything is allocated.
void require_room(const PlanInputs& inputs);
/// Whether these fields can have a second copy beside all the first ones.
bool has_room_for_spares(const PlanInputs& inputs, const FieldLayouts& spared);

/// The most memory that the plan's fields take at once, with their spare copies.
int64_t peak_field_bytes(const StepPlan& plan);
void require_room_for_spares(const PlanInputs& inputs, const StepPlan& plan);

}  // namespace runnel
