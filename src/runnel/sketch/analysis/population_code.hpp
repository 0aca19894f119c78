#pragma once

#include "runnel/sketch/analysis/user_code.hpp"

namespace runnel {

/// Turns `spawn(NAME)`, `die()` and a population's name into calls of generated code, and notes
/// the fields that the code names as `child.NAME`. Refuses those that the pass's keys do not allow.
void rewrite_population_code(UserCode& code, const Sketch& sketch, const CodeRules& rules);

}  // namespace runnel
