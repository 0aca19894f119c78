#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[grid]`, if there is one, after the params and before the fields. The spacings become the
/// params `dx`, `dy` and `dz`, unless the manifest has other things of those names.
void read_grid(const TomlValue& root, Sketch& sketch);

}  // namespace runnel
