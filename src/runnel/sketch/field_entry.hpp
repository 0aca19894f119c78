#pragma once

#include "runnel/sketch/setting.hpp"
#include "runnel/sketch/sketch.hpp"

namespace runnel {

/// Reads one entry of `[fields]`. The sketch has its params.
FieldSpec read_field(const Setting& entry, const Sketch& sketch);

std::vector<Formula> read_shape(const Setting& list, const Sketch& sketch);

/// Refuses a name that is no field's, at its place in the manifest.
const FieldSpec& field_named_by(const Setting& name, const Sketch& sketch);

}  // namespace runnel
