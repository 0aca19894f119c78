#pragma once

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Lets code overload a built-in function, as with `float cross(vec2, vec2)`, and still call the
/// built-in one. WebGL 1 allows that, while on Mesa the code's function hides all the others.
void keep_overloaded_builtins(SourceText& code);

}  // namespace runnel
