#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[params]`. With `in_doubles`, every float among them is a double.
std::vector<ParamSpec> read_params(const TomlValue& table, bool in_doubles);
/// Reads `[controls]`, and adds a param for each of its names that `[params]` does not have.
void read_controls(const TomlValue& table, Sketch& sketch);

}  // namespace runnel
