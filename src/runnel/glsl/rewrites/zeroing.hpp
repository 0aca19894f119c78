#pragma once

#include <map>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Gives a zero to each variable that is declared without a value or as an `out` parameter. GLSL
/// leaves them undefined, and drivers differ. Unless it is a local variable, an array's size must
/// be arithmetic on numbers, `const int`s and `constants`.
void zero_variables(SourceText& text, const std::map<std::string, double>& constants = {});

}  // namespace runnel
