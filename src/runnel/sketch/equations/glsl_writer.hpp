#pragma once

#include "runnel/sketch/equations/system.hpp"

// Terms as GLSL. Each line has the origin and text of the user's expression, for messages.

namespace runnel {

/// What a pass stores in one variable. The term has been through `with_ghosts`.
struct Result {
    int variable;
    Term term;
    WrittenExpression source;
};

/// A map or stencil that stores the results. They must fill the fields that they lie in.
PassSpec write_pass(EquationSystem& system, const std::string& name,
                    const std::vector<Result>& results);

/// One expression, for a metric.
std::string write_expression(EquationSystem& system, const Term& term,
                             const WrittenExpression& source);

/// Gives each edge of the field that has conditions its `ghost` function.
void write_ghost_functions(EquationSystem& system, FieldSpec& field);

}  // namespace runnel
