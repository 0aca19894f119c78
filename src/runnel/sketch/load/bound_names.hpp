#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// The entries of `bind` tables. Of two with one key, the first holds.
using Bindings = std::vector<TomlValue>;

/// The entry of a pass or group, with the names that the groups around it bind replaced wherever it
/// names a field.
TomlValue with_bound_fields(TomlValue entry, const Bindings& inherited);

/// Makes each name that the pass's own `table` or a group binds the field, param, metric or number
/// that it is bound to. `table` may be null.
void bind_names(const TomlValue* table, const Bindings& inherited, const Sketch& sketch,
                SourceText& code);

}  // namespace runnel
