#pragma once

#include "runnel/sketch/equations/system.hpp"

namespace runnel {

/// A variable that only carries a value from one pass of a step to a later one.
struct ScratchVariable {
    int variable;
    /// These two name its field. The variables of one role are written by the same passes.
    std::string owner;
    std::string role;
    Origin origin;
    /// Passes read it at other cells, so its edges matter.
    bool has_neighbours;
    /// The field whose equation it serves, for messages.
    std::string equation;
};

/// Gives each variable its place, and returns the fields for the caller to add to the sketch. Those
/// of one role share a vector if they have one owner or, with `packs`, the same edges.
std::vector<FieldSpec> lay_out_scratch(EquationSystem& system,
                                       const std::vector<ScratchVariable>& variables, bool packs,
                                       bool in_doubles);

}  // namespace runnel
