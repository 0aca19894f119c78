#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads one entry of `[params]`, whose formula may use `param_names`.
ParamSpec read_param(const TomlValue& entry, const std::vector<std::string>& param_names);

}  // namespace runnel
