#include "runnel/sketch/equations/differences.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/equations/edge_marks.hpp"
#include "runnel/sketch/equations/symmetry.hpp"

namespace runnel {
namespace {

/// Whole numbers over one denominator, so that even as floats they give 0 for a constant.
struct DifferenceWeights {
    std::vector<double> numerators;
    double denominator;
};

// By order: 2, 4, 6 and 8.

/// Those of f(k) - f(-k), from k = 1.
const std::array<DifferenceWeights, 4> first_derivative_weights{
    {{{1}, 2}, {{8, -1}, 12}, {{45, -9, 1}, 60}, {{672, -168, 32, -3}, 840}}};
/// That of f(0), and then those of f(k) + f(-k).
const std::array<DifferenceWeights, 4> second_derivative_weights{
    {{{-2, 1}, 1},
     {{-30, 16, -1}, 12},
     {{-490, 270, -27, 2}, 180},
     {{-14350, 8064, -1008, 128, -9}, 5040}}};
/// For a flow towards higher indices, from f(-order / 2).
const std::array<DifferenceWeights, 4> upwind_weights{
    {{{-1, 1}, 1},
     {{1, -6, 3, 2}, 6},
     {{-2, 15, -60, 20, 30, -3}, 60},
     {{3, -28, 126, -420, 105, 252, -42, 4}, 420}}};

/// In a term with no field, coordinates run straight on from the cell.
Term moved_by(const Term& term, const CellOffset& offset) {
    return TermRewriter([&](const Term& part) -> std::optional<Term> {
        if (part->op != TermNode::Op::variable && part->op != TermNode::Op::position)
            return std::nullopt;
        TermNode moved = *part;
        if (part->op == TermNode::Op::variable) {
            for (int axis = 0; axis < 3; ++axis) moved.offset.at(axis) += offset.at(axis);
        } else {
            (term->has_variables ? moved.offset.at(part->index) : moved.count) +=
                offset.at(part->index);
        }
        return Term(std::move(moved));
    })(term);
}

Term moved_along(const Term& term, int axis, int cells) {
    CellOffset offset{};
    offset.at(axis) = cells;
    return moved_by(term, offset);
}

bool draws_under_operator(const Term& root) {
    bool draws = false;
    visit_nodes({&root, 1}, [&](const Term& term) {
        draws |= term->is_operator() && term->arguments[0]->has_draws;
    });
    return draws;
}

}  // namespace

/// The work on one expression.
class Differencer::Expansion {
public:
    Expansion(Differencer& owner, const Term& root, const WrittenExpression& source)
        : owner_(owner),
          system_(owner.system_),
          grid_(system_.sketch().grid.value()),
          geometry_(system_.geometry()),
          source_(source),
          rule_(ghost_rule_for(system_, root)),
          holds_draws_(root->has_draws &&
                       (owner.has_stages_ || root->nesting > 1 || draws_under_operator(root))),
          rewrite_([this](const Term& term) { return replace(term); }) {
        if (!owner.makes_inner_values_ && draws_under_operator(root)) {
            throw ExpressionError(
                "only a rate can read random numbers at other cells; draw them into a field by its "
                "start");
        }
    }

    Differenced expand_root(const Term& root) {
        const DrawHolder hold = [&](const Term& draw, const Edges& edges) {
            return owner_.held(draw, {.edges = edges}, [&] { return expand(draw); }, {});
        };
        const bool holds = holds_draws_ && owner_.makes_inner_values_;
        return expand(with_edge_marks(system_, root, holds ? hold : DrawHolder()));
    }

private:
    using Op = TermNode::Op;

    Differenced expand(const Term& term) { return {rewrite_(term), rule_, source_}; }

    std::optional<Term> replace(const Term& term) {
        if (term->is_operator()) return differences(*term, operand_of(*term));
        if (!owner_.makes_inner_values_) return std::nullopt;
        if (term->op != Op::variable) return std::nullopt;
        const Variable variable = system_.variable(term->index);
        if (!variable.definition) return std::nullopt;
        const WrittenExpression& source =
            find_named(system_.equations(), variable.field)->value.value();
        TermNode read = *owner_.held(variable_term(term->index), variable,
                                     [&] { return owner_(*variable.definition, source); }, {});
        read.mirrors_clamps = term->mirrors_clamps;
        return Term(std::move(read));
    }

    /// The operator's argument. One with derivatives or costly functions is worked out once, by a
    /// pass of its own, if its ghost cells follow from its other cells. Passes on one axis do not
    /// fuse, so there a further one would cost more than it saves.
    Term operand_of(const TermNode& node) {
        const Term& operand = node.arguments[0];
        const bool is_worth_holding =
            operand->has_variables &&
            (operand->nesting > 0 || (operand->is_costly && node.count > 0));
        if (!owner_.makes_inner_values_ || !is_worth_holding || geometry_.axes == 1)
            return rewrite_(operand);
        Variable like{.edges = plain_edges_for(system_, operand)};
        for (int axis = 0; axis < geometry_.axes; ++axis) {
            const bool is_read =
                node.op == Op::laplace ||
                (node.op == Op::shift ? node.offset.at(axis) != 0 : node.index == axis);
            for (const int side : {0, 1}) {
                const Symmetry symmetry = symmetry_of(system_, operand, rule_, axis, side);
                const bool wraps = like.edges.at(axis).at(side).kind == Edge::Kind::wrap;
                const bool follows =
                    symmetry == Symmetry::constant ||
                    (symmetry != Symmetry::none && wraps == (symmetry == Symmetry::wraps));
                if (!follows && is_read) return rewrite_(operand);
                if (follows && symmetry == Symmetry::odd)
                    like.faces.at(axis).at(side) = {FaceCondition::Kind::value, {}, {}, true};
            }
        }
        return owner_.held(
            operand, like, [&] { return expand(operand); }, rule_);
    }

    Term differences(const TermNode& node, const Term& f) {
        if (node.op == Op::shift) return moved_by(f, node.offset);
        if (node.op == Op::upwind) return upwind(f, rewrite_(node.arguments[1]), node.index);
        if (node.op == Op::derivative)
            return node.count == 1 ? first_derivative(f, node.index)
                                   : second_derivatives(f, {node.index});
        // Axes of one spacing share their multiplications.
        std::vector<std::vector<int>> groups;
        for (int axis = 0; axis < geometry_.axes; ++axis) {
            const auto group = std::ranges::find_if(groups, [&](const std::vector<int>& axes) {
                return spacing(axes[0])->id == spacing(axis)->id;
            });
            (group != groups.end() ? *group : groups.emplace_back()).push_back(axis);
        }
        Term sum;
        for (const std::vector<int>& axes : groups) sum = sum + second_derivatives(f, axes);
        return sum;
    }

    const Term& spacing(int axis) const { return geometry_.spacing.at(axis); }
    size_t table_row() const { return grid_.order / 2 - 1; }

    Term first_derivative(const Term& f, int axis) const {
        const auto& [weights, denominator] = first_derivative_weights.at(table_row());
        Term sum;
        for (int k = 1; k <= std::ssize(weights); ++k)
            sum = sum + weights[k - 1] * (moved_along(f, axis, k) - moved_along(f, axis, -k));
        return sum / (denominator * spacing(axis));
    }

    /// The sum of those along `axes`, which have one spacing.
    Term second_derivatives(const Term& f, const std::vector<int>& axes) const {
        const auto& [weights, denominator] = second_derivative_weights.at(table_row());
        Term sum;
        for (int k = static_cast<int>(weights.size()) - 1; k > 0; --k) {
            Term ring;
            for (const int axis : axes)
                ring = ring + (moved_along(f, axis, -k) + moved_along(f, axis, k));
            sum = sum + weights[k] * ring;
        }
        sum = sum + weights[0] * static_cast<double>(axes.size()) * f;
        return sum / (denominator * spacing(axes[0]) * spacing(axes[0]));
    }

    Term upwind(const Term& f, const Term& speed, int axis) const {
        const auto& [weights, denominator] = upwind_weights.at(table_row());
        const auto biased = [&, &weights = weights](int direction) {
            Term sum;
            for (int k = static_cast<int>(weights.size()) - 1; k >= 0; --k)
                sum = sum + direction * weights[k] *
                                moved_along(f, axis, direction * (k - grid_.order / 2));
            return sum;
        };
        const Term slope = select_term(call_term(">", {speed, 0.0}), biased(1), biased(-1));
        return speed * slope / (denominator * spacing(axis));
    }

    Differencer& owner_;
    EquationSystem& system_;
    const GridSpec& grid_;
    Geometry geometry_;
    const WrittenExpression& source_;
    GhostRule rule_;
    /// Several cells or passes must see the same draws.
    bool holds_draws_;
    TermRewriter rewrite_;
};

Differencer::Differencer(EquationSystem& system, bool makes_inner_values, bool has_stages)
    : system_(system), makes_inner_values_(makes_inner_values), has_stages_(has_stages) {}

Differenced Differencer::operator()(const Term& term, const WrittenExpression& source) {
    return blaming(source, [&] { return Expansion(*this, term, source).expand_root(term); });
}

Term Differencer::held(const Term& key, Variable like, const std::function<Differenced()>& value,
                       const GhostRule& rule) {
    if (!held_.contains({key->id, rule})) {
        InnerValue inner{0, value(), key->op == TermNode::Op::draw ? 0 : 1};
        const std::set<int> read = variables_in({&inner.value.term, 1});
        for (const InnerValue& earlier : inner_) {
            if (read.contains(earlier.variable))
                inner.level = std::max(inner.level, earlier.level + 1);
        }
        like.definition.reset();
        held_[{key->id, rule}] = inner.variable = system_.add_variable(std::move(like));
        inner_.push_back(std::move(inner));
    }
    return variable_term(held_.at({key->id, rule}));
}

}  // namespace runnel
