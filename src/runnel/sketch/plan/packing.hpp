#pragma once

#include "runnel/sketch/binding/plan_inputs.hpp"

// Whether a run keeps its fields in packed textures, and draws, or in buffers, and dispatches.

namespace runnel {

/// Whether `auto` is free to choose: nothing in the sketch needs buffers.
bool may_pack(const Sketch& sketch);
/// The choice for this back end, device, tuning and params.
bool packs_fields(const PlanInputs& inputs);

}  // namespace runnel
