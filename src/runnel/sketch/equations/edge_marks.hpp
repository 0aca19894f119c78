#pragma once

#include "runnel/sketch/equations/system.hpp"

// What an operator reads beyond the sides follows from its own argument, so that a term means the
// same whatever stands beside it.

namespace runnel {

/// Gives the term that stands for a draw. The edges are those that a field of it would need.
using DrawHolder = std::function<Term(const Term& draw, const Edges& edges)>;

/// Sets the `folds` of positions and the `mirrors_clamps` of variables, in a term whose derivatives
/// are still symbolic. `hold`, if given, replaces each draw.
Term with_edge_marks(EquationSystem& system, const Term& term, const DrawHolder& hold);

/// Edges that wrap where a field in the term does, or the grid if it has none, and otherwise
/// mirror.
Edges plain_edges_for(EquationSystem& system, const Term& term);

/// How coordinates go on beyond the edge of a field. With `constant` they go straight on.
Edge::Kind fold_of(const Edge& edge);

}  // namespace runnel
