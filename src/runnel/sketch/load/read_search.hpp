#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// The keys that a neighbors pass has beyond a pairs pass's. The sketch has its params and fields.
NeighborsPassSpec read_search(const TomlValue& entry, const Sketch& sketch);

}  // namespace runnel
