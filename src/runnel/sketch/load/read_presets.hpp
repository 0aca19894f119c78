#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[presets]`, and checks each against the sketch's params and requirements.
std::vector<Preset> read_presets(const TomlValue& table, const Sketch& sketch);

}  // namespace runnel
