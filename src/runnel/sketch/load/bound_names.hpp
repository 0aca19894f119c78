#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Applies a pass's `bind` table to its code: each key becomes the field, param, metric or number
/// that it is bound to.
void bind_names(const TomlValue& table, const Sketch& sketch, SourceText& code);

}  // namespace runnel
