#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[presets]`, and checks each value against its param. Requirements wait until a preset is
/// used, since they also depend on the params that it leaves alone.
std::vector<Preset> read_presets(const TomlValue& table, const Sketch& sketch);

}  // namespace runnel
