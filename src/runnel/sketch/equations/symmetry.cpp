#include "runnel/sketch/equations/symmetry.hpp"

#include <algorithm>

namespace runnel {
namespace {

Symmetry symmetry_of_edge(Edge::Kind kind, bool mirrors_clamps, int grid_order) {
    if (kind == Edge::Kind::wrap) return Symmetry::wraps;
    // The first ghost of a clamped side is its mirror image.
    const bool mirrors = kind == Edge::Kind::mirror ||
                         (kind == Edge::Kind::clamp && (mirrors_clamps || grid_order == 2));
    return mirrors ? Symmetry::even : Symmetry::none;
}

Symmetry symmetry_of_sum(Symmetry a, Symmetry b) {
    if (a > b) std::swap(a, b);
    if (a == b) return a;
    return a == Symmetry::constant && b != Symmetry::odd ? b : Symmetry::none;
}

Symmetry symmetry_of_product(Symmetry a, Symmetry b) {
    if (a > b) std::swap(a, b);
    if (a == Symmetry::constant) return b;
    if (b == Symmetry::none || (a == Symmetry::wraps) != (b == Symmetry::wraps))
        return Symmetry::none;
    if (a == Symmetry::wraps) return a;
    return a == b ? Symmetry::even : Symmetry::odd;
}

Symmetry flipped(Symmetry symmetry) {
    if (symmetry == Symmetry::even) return Symmetry::odd;
    return symmetry == Symmetry::odd ? Symmetry::even : symmetry;
}

/// That of any function of the two.
Symmetry symmetry_of_both(Symmetry a, Symmetry b) {
    return a == Symmetry::odd || b == Symmetry::odd ? Symmetry::none : symmetry_of_sum(a, b);
}

class SymmetryFinder {
public:
    SymmetryFinder(EquationSystem& system, const GhostRule& rule, int axis, int side)
        : system_(system), rule_(rule), axis_(axis), side_(side) {}

    Symmetry find(const Term& root) {
        visit_nodes({&root, 1}, [&](const Term& term) { found_[term->id] = of_node(*term); });
        return found_.at(root->id);
    }

private:
    using Op = TermNode::Op;

    Symmetry of_edge(Edge::Kind kind, bool mirrors_clamps) const {
        return symmetry_of_edge(kind, mirrors_clamps, system_.sketch().grid.value().order);
    }

    Symmetry of_variable(const TermNode& node) const {
        const Variable& variable = system_.variable(node.index);
        using Kind = FaceCondition::Kind;
        const std::optional<Face>& face = variable.faces.at(axis_).at(side_);
        if (!face || face->kind == Kind::mirror)
            return of_edge(variable.edges.at(axis_).at(side_).kind, node.mirrors_clamps);
        if (rule_.order > 2 || !face->a.is(0) || !face->b.is(0)) return Symmetry::none;
        return face->kind == Kind::value ? Symmetry::odd : Symmetry::even;
    }

    Symmetry of_call(const TermNode& node, Symmetry first, Symmetry last) const {
        const RealFunction::Symmetry own = node.function->symmetry;
        if (first != Symmetry::odd || own == RealFunction::Symmetry::none)
            return symmetry_of_both(first, last);
        return own == RealFunction::Symmetry::odd ? Symmetry::odd : Symmetry::even;
    }

    /// The side that is upwind turns with the mirror only if the velocity does.
    Symmetry of_upwind(const TermNode& node, Symmetry operand, Symmetry speed) const {
        const bool is_along = node.index == axis_;
        if (operand != Symmetry::wraps && (speed == Symmetry::odd) != is_along)
            return Symmetry::none;
        return symmetry_of_product(speed, is_along ? flipped(operand) : operand);
    }

    Symmetry of_node(const TermNode& node) const {
        const auto of = [&](size_t at) { return found_.at(node.arguments[at]->id); };
        const bool is_along = node.index == axis_;
        switch (node.op) {
            case Op::variable: return of_variable(node);
            case Op::position:
                return is_along ? of_edge(node.folds.at(side_), false) : Symmetry::constant;
            case Op::add: return symmetry_of_sum(of(0), of(1));
            case Op::multiply:
            case Op::scale:
            case Op::divide: return symmetry_of_product(of(0), of(1));
            case Op::call: return of_call(node, of(0), of(node.arguments.size() - 1));
            case Op::select:
                return symmetry_of_product(symmetry_of_both(of(0), of(0)),
                                           symmetry_of_sum(of(1), of(2)));
            case Op::derivative: return is_along && node.count == 1 ? flipped(of(0)) : of(0);
            case Op::laplace: return of(0);
            case Op::upwind: return of_upwind(node, of(0), of(1));
            case Op::shift:
                return node.offset.at(axis_) == 0 || of(0) <= Symmetry::wraps ? of(0)
                                                                              : Symmetry::none;
            default: return Symmetry::constant;
        }
    }

    EquationSystem& system_;
    const GhostRule& rule_;
    int axis_;
    int side_;
    std::map<uint64_t, Symmetry> found_;
};

}  // namespace

Symmetry symmetry_of(EquationSystem& system, const Term& term, const GhostRule& rule, int axis,
                     int side) {
    return SymmetryFinder(system, rule, axis, side).find(term);
}

}  // namespace runnel
