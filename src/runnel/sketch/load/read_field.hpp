#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads one entry of `[fields]`. `sketch` must already have its params and grid.
FieldSpec read_field(const TomlValue& entry, const Sketch& sketch);

std::vector<Formula> read_shape(const TomlValue& list, const Sketch& sketch);

/// Refuses a name that is no field's, at its place in the manifest.
const FieldSpec& field_named_by(const TomlValue& name, const Sketch& sketch);

}  // namespace runnel
