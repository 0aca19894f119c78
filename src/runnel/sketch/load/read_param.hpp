#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[params]`. With `in_doubles`, every float among them is a double.
std::vector<ParamSpec> read_params(const TomlValue& table, bool in_doubles);

}  // namespace runnel
