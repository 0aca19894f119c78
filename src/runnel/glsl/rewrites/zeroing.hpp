#pragma once

#include <map>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Gives a zero to each variable that is declared without a value or as an `out` parameter. GLSL
/// leaves them undefined, and drivers differ. `constants` has the params that an array's size may
/// name.
void zero_variables(SourceText& text, const std::map<std::string, double>& constants = {});

}  // namespace runnel
