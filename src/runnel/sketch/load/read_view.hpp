#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[view]`, or without that table gives the defaults. `sketch` must already have its params
/// and fields.
ViewSpec read_view(const TomlValue* table, const Sketch& sketch);

}  // namespace runnel
