#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[op]`. The rest of the sketch must have been read.
void read_op_table(const TomlValue& table, Sketch& sketch);

}  // namespace runnel
