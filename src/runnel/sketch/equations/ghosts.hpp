#pragma once

#include "runnel/sketch/equations/system.hpp"

// The values in the ghost cells beyond a grid's sides.

namespace runnel {

/// How one expression reads beyond the sides.
struct GhostRule {
    /// 2 reflects the cells in a face. A higher order extrapolates.
    int order = 2;

    bool operator<(const GhostRule& other) const { return order < other.order; }
};

/// The rule for an expression whose derivatives are still symbolic.
GhostRule ghost_rule_for(EquationSystem& system, const Term& term);

/// Which values an expression is worked out from.
struct Moment {
    Term time;
    /// Variables that stand in for others, as those of a stage do.
    std::map<int, int> replacements;
};

/// `t`, at the start of the step.
Term time_now();

/// Turns a term of differences into one that a pass can compute as it stands. A read that may
/// cross a face becomes a choice between the field and its ghost cell.
Term with_ghosts(EquationSystem& system, const Term& term, const GhostRule& rule,
                 const Moment& moment);

/// The ghost at the place `rn_at` beyond one side, given the `mirrored` value there.
Term reflected_ghost(EquationSystem& system, const FieldSpec& field, int component, int axis,
                     int side, const Term& mirrored);

}  // namespace runnel
