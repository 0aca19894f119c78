#pragma once

#include "runnel/sketch/setting.hpp"
#include "runnel/sketch/sketch.hpp"

namespace runnel {

/// Reads one entry of `[params]`, whose formula may use `param_names`.
ParamSpec read_param(const Setting& entry, const std::vector<std::string>& param_names);

}  // namespace runnel
