#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[metrics]`, and then `[time]`'s step, which may name them. Either table may be absent.
/// `sketch` must already have its params and fields.
void read_metrics_and_time(const TomlValue& root, Sketch& sketch);

}  // namespace runnel
