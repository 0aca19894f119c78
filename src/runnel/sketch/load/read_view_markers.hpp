#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[low, high]`, whose ends may be formulas.
std::array<Formula, 2> read_view_range(const TomlValue& range, const Sketch& sketch);

/// Reads the keys of `[view]` that say how its `particles` look. `view` must already have its field
/// and its color map.
void read_particle_looks(const TomlValue& table, const Sketch& sketch, ViewSpec& view);

}  // namespace runnel
