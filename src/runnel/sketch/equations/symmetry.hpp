#pragma once

#include "runnel/sketch/equations/ghosts.hpp"

namespace runnel {

/// How the values of an expression beyond one side follow from those inside.
enum class Symmetry {
    /// The expression does not vary along the axis, so it both wraps and is even.
    constant,
    wraps,
    even,
    odd,
    /// They do not follow.
    none
};

Symmetry symmetry_of(EquationSystem& system, const Term& term, const GhostRule& rule, int axis,
                     int side);

}  // namespace runnel
