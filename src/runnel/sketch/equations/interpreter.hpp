#pragma once

#include "runnel/sketch/equations/system.hpp"

namespace runnel {

/// Where an expression stands.
struct Context {
    Geometry geometry;
    /// As in `apply_operator`.
    bool is_exact = false;
    /// The expression holds at a face, where no field has a value.
    bool is_boundary = false;
};

/// Looks up an expression's names, and checks its types. Derivatives stay symbolic.
Tensor interpret(EquationSystem& system, const WrittenExpression& source, const Context& context);

}  // namespace runnel
