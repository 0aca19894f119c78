#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads the keys that only a neighbors pass has. `sketch` must already have its params and fields.
NeighborsPassSpec read_search(const TomlValue& entry, const Sketch& sketch);

}  // namespace runnel
