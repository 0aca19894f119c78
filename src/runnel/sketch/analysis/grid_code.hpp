#pragma once

#include "runnel/sketch/analysis/user_code.hpp"

namespace runnel {

/// Adds what `[grid]` and the conditions at faces mean to code whose macros have been expanded.
void add_grid_code(SourceText& text, const Sketch& sketch, const CodeRules& rules);

}  // namespace runnel
