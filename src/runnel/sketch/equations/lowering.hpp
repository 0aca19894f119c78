#pragma once

#include "runnel/sketch/equations/stepping.hpp"

// Turns equations, and the expressions of boundaries, into ordinary passes and GLSL.

namespace runnel {

/// The type, in single precision, that an equation's expressions call for: that of its `value` or
/// `start`, or complex if its rate is. Nothing if that is a float, or if they have a mistake.
std::optional<std::string> implied_type(Sketch& sketch, const std::vector<EquationSpec>& equations,
                                        const EquationSpec& equation);

/// Rewrites as GLSL each metric that has `**` or an operator such as `laplace`. The sketch must
/// have its params, fields, metrics and time. It also gives edges their `ghost` functions.
void lower_expressions(EquationSystem& system);

/// Adds the equations' passes to the hand-written ones. Those that step come before the entry
/// `place` of `[[step]]`.
void lower_equations(EquationSystem& system, TimeMethod method, size_t place);

}  // namespace runnel
