#pragma once

#include "runnel/sketch/equations/ghosts.hpp"

namespace runnel {

/// An expression whose derivatives have become differences.
struct Differenced {
    Term term;
    GhostRule rule;
    WrittenExpression source;
};

/// A part of the equations that a pass works out for later ones to read at neighbouring cells.
struct InnerValue {
    int variable;
    Differenced value;
    /// It reads only inner values of lower levels. Draws have level 0, and last for a whole step.
    int level;
};

/// Replaces derivatives by differences.
class Differencer {
public:
    /// With `makes_inner_values` false, nested operators are always written out in place. With
    /// `has_stages`, the terms are worked out several times in a step, from the same draws.
    Differencer(EquationSystem& system, bool makes_inner_values, bool has_stages = false);

    Differenced operator()(const Term& term, const WrittenExpression& source);
    /// In an order in which they can be worked out.
    const std::vector<InnerValue>& inner_values() const { return inner_; }

private:
    class Expansion;

    /// A scratch variable that holds `value`, with the edges of `like`.
    Term held(const Term& key, Variable like, const std::function<Differenced()>& value,
              const GhostRule& rule);

    EquationSystem& system_;
    bool makes_inner_values_;
    bool has_stages_;
    std::vector<InnerValue> inner_;
    std::map<std::pair<uint64_t, GhostRule>, int> held_;
};

}  // namespace runnel
