#pragma once

#include "runnel/sketch/equations/lowering.hpp"
#include "runnel/sketch/load/toml_value.hpp"

namespace runnel {

/// Reads `[equations]`, after `[fields]`, and declares their fields. Those come first in the
/// sketch, except for values, which come last.
std::vector<EquationSpec> read_equations(const TomlValue& root, Sketch& sketch);

TimeMethod read_time_method(const TomlValue& root);

/// `[[step]]`, without the entry `equations = true` that says where the equations step.
struct StepEntries {
    TomlValue passes;
    size_t place_of_equations = 0;
};

StepEntries read_step_entries(const TomlValue& root);

}  // namespace runnel
