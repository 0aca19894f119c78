#pragma once

#include "runnel/glsl/arithmetic.hpp"

namespace runnel {

/// Whether Runnel has its own form of this GLSL function for floats.
bool is_math_function(std::string_view name);

/// Finds the type of a call to a function that the user did not define, and edits the call. `call`
/// gives its first and last tokens.
Operand call_builtin(Arithmetic& arithmetic, const std::string& name, Operand call,
                     std::vector<Operand>& arguments);

}  // namespace runnel
