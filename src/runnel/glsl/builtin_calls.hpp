#pragma once

#include "runnel/glsl/arithmetic.hpp"

namespace runnel {

/// Whether Runnel has its own form of this GLSL function for floats.
bool is_math_function(std::string_view name);

/// Types and edits a call of a function that the user's code does not define. `call` has its first
/// and last tokens.
Operand call_builtin(Arithmetic& arithmetic, const std::string& name, Operand call,
                     std::vector<Operand>& arguments);

}  // namespace runnel
