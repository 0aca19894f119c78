#include "runnel/sketch/equations/edge_marks.hpp"

namespace runnel {
namespace {

/// How the argument of one operator goes on beyond the sides.
struct ArgumentEdges {
    /// By axis and side.
    std::array<std::array<Edge::Kind, 2>, 3> folds{};
    Edges of_draws;
    bool mirrors_clamps = false;
};

ArgumentEdges edges_of_argument(EquationSystem& system, const Term& term, bool mirrors_clamps) {
    using enum Edge::Kind;
    ArgumentEdges edges{{}, plain_edges_for(system, term), mirrors_clamps};
    const std::set<int> variables = variables_in({&term, 1});
    for (size_t axis = 0; axis < edges.folds.size(); ++axis) {
        for (const size_t side : {0, 1}) {
            std::set<Edge::Kind> folds;
            for (const int index : variables) {
                const Edge::Kind fold = fold_of(system.variable(index).edges[axis][side]);
                folds.insert(fold == clamp && mirrors_clamps ? mirror : fold);
            }
            edges.folds[axis][side] = edges.of_draws[axis][side].kind == wrap ? wrap
                                      : folds.size() == 1                     ? *folds.begin()
                                                                              : constant;
        }
    }
    return edges;
}

class EdgeMarker {
public:
    EdgeMarker(EquationSystem& system, const DrawHolder& hold, ArgumentEdges edges)
        : system_(system),
          hold_(hold),
          edges_(std::move(edges)),
          rewrite_([this](const Term& term) { return replace(term); }) {}

    Term mark(const Term& term) { return rewrite_(term); }

private:
    using Op = TermNode::Op;

    std::optional<Term> replace(const Term& term) {
        if (term->op == Op::draw && hold_) return hold_(term, edges_.of_draws);
        TermNode node = *term;
        if (node.op == Op::position) {
            node.folds = edges_.folds.at(node.index);
        } else if (node.op == Op::variable) {
            node.mirrors_clamps = edges_.mirrors_clamps;
        } else if (node.is_operator()) {
            node.arguments[0] = mark_operand(node.arguments[0]);
            if (node.op == Op::upwind) node.arguments[1] = mark(node.arguments[1]);
        } else {
            return std::nullopt;
        }
        return Term(std::move(node));
    }

    /// An operand with no field keeps the folds of the operator around, which moves its cell.
    Term mark_operand(const Term& operand) {
        if (!operand->has_variables && !operand->has_draws) return mark(operand);
        const bool nests = edges_.mirrors_clamps || operand->nesting > 0;
        return EdgeMarker(system_, hold_, edges_of_argument(system_, operand, nests)).mark(operand);
    }

    EquationSystem& system_;
    const DrawHolder& hold_;
    ArgumentEdges edges_;
    TermRewriter rewrite_;
};

}  // namespace

Term with_edge_marks(EquationSystem& system, const Term& term, const DrawHolder& hold) {
    return EdgeMarker(system, hold, edges_of_argument(system, term, false)).mark(term);
}

Edges plain_edges_for(EquationSystem& system, const Term& term) {
    const GridSpec& grid = system.sketch().grid.value();
    const std::set<int> variables = variables_in({&term, 1});
    Edges edges;
    for (size_t axis = 0; axis < grid.shape.size(); ++axis) {
        bool wraps = variables.empty() && grid.edges[axis][0].kind == Edge::Kind::wrap;
        for (const int index : variables)
            wraps |= system.variable(index).edges[axis][0].kind == Edge::Kind::wrap;
        edges[axis].fill({.kind = wraps ? Edge::Kind::wrap : Edge::Kind::mirror});
    }
    return edges;
}

Edge::Kind fold_of(const Edge& edge) {
    return edge.faces.empty() ? edge.kind : Edge::Kind::constant;
}

}  // namespace runnel
