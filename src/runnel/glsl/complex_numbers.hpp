#pragma once

#include "runnel/glsl/arithmetic.hpp"

// Gives a user's GLSL the type `complex`. It is a vec2 in the edited code, and the operators and
// functions that do not go part by part become calls.

namespace runnel {

/// Turns a real scalar that is about to become a `wanted` complex number into one, and refuses a
/// complex number where a real scalar is wanted. Other operands are left as they are.
void convert_complex(Arithmetic& arithmetic, Operand& value, const GlslType& wanted);

/// Checks and completes the arguments of `complex(...)`, once they have its precision.
void complete_complex(Arithmetic& arithmetic, const Operand& call,
                      const std::vector<Operand>& parts);

/// Edits an operator that has a complex operand, and returns its result. If GLSL's own operator on
/// vectors will do, it only prepares the operands, and returns nothing.
std::optional<Operand> complex_operation(Arithmetic& arithmetic, Operand& left, const Token& sign,
                                         size_t at, Operand& right);
/// The same for `=`, `+=` and their kin.
std::optional<Operand> complex_assignment(Arithmetic& arithmetic, const Operand& target,
                                          const Token& sign, size_t at, Operand& value);

/// Edits a call of a function that the user did not define, if it is one of complex numbers.
std::optional<Operand> complex_call(Arithmetic& arithmetic, const std::string& name, Operand call,
                                    std::vector<Operand>& arguments);

}  // namespace runnel
