#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Sets the sides that a `boundary` names, on a grid of so many axes.
void read_boundary(const TomlValue& boundary, size_t axes, const Sketch& sketch, Edges& edges);

/// Sets a field's edges from its own `boundary`, which may be null, and otherwise from the grid's.
void read_field_boundary(const TomlValue* boundary, FieldSpec& field, const Sketch& sketch);

/// A number, an expression in quotes, or a list of them, which is a vector.
WrittenExpression read_expression(const TomlValue& value);

}  // namespace runnel
