#pragma once

#include "runnel/compute/source_text.hpp"

namespace runnel {

/// Gives a zero to each number, vector and matrix that is declared without a value or as an `out`
/// parameter. GLSL leaves them undefined, and drivers differ. With `aggregates`, also to structs
/// and to arrays whose size is arithmetic on numbers and `const int`s.
void zero_variables(SourceText& text, bool aggregates = false);

}  // namespace runnel
