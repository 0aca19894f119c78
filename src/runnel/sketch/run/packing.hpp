#pragma once

#include "runnel/sketch/state/state.hpp"

// Whether a run keeps its fields in packed textures, and draws, or in buffers, and dispatches.

namespace runnel {

/// `auto` is free to choose between the two.
bool may_pack(const Sketch& sketch);
/// The choice for this back end, device, tuning and params.
bool packs_fields(const State& state);

}  // namespace runnel
