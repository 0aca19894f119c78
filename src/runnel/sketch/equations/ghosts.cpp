#include "runnel/sketch/equations/ghosts.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "runnel/sketch/equations/edge_marks.hpp"
#include "runnel/sketch/equations/extrapolation.hpp"

namespace runnel {
namespace {

using Fold = Edge::Kind;
using FaceKind = FaceCondition::Kind;

/// The ghost that makes the condition hold halfway to the cell that it mirrors, `distance` away.
Term reflected(const Face& face, const Term& mirrored, const Term& distance) {
    switch (face.kind) {
        case FaceKind::mirror: return mirrored;
        case FaceKind::value: return 2.0 * face.b - mirrored;
        case FaceKind::derivative: return mirrored + distance * face.b;
        default: break;
    }
    const Term half = 0.5 * distance * face.a;
    return (1.0 - half) / (1.0 + half) * mirrored + distance / (1.0 + half) * face.b;
}

/// The `depth`th ghost, from 1, on the polynomial that fits the `cells` and meets the condition.
Term extrapolated(const Face& face, const Extrapolation& fit, const std::vector<Term>& cells,
                  const Term& spacing, int depth) {
    const Extrapolation::Weights at_face = fit.values_at(0);
    const Extrapolation::Weights slopes = fit.slopes_at(0);
    const Extrapolation::Weights at_ghost = fit.values_at(0.5 - depth);
    // The condition's left side, times the spacing unless it is a value. Slopes point inward.
    const auto condition = [&](double value, double slope) {
        return face.kind == FaceKind::value ? Term(value) : face.a * spacing * value - slope;
    };
    const Term share = at_ghost.remainder / condition(at_face.remainder, slopes.remainder);
    Term ghost = (face.kind == FaceKind::value ? share : share * spacing) * face.b;
    for (size_t at = 0; at < cells.size(); ++at) {
        const Term used = share * condition(at_face.cells[at], slopes.cells[at]);
        ghost = ghost + (at_ghost.cells[at] - used) * cells[at];
    }
    return ghost;
}

/// GLSL for the index that `at` stands for beyond one side.
std::string folded_index(const std::string& at, const std::string& size, Fold fold, int side) {
    if (fold == Fold::wrap) return format_text("({}) % {}", at, size);
    if (fold == Fold::constant) return at;
    if (fold == Fold::clamp)
        return side == 0 ? format_text("max({}, 0)", at) : format_text("min({}, {} - 1)", at, size);
    return side == 0 ? format_text("max({0}, -1 - ({0}))", at)
                     : format_text("min({0}, 2 * {1} - 1 - ({0}))", at, size);
}

/// The condition at one place on its face. `index_along` gives the place on the other axes.
Face placed(Face face, const Geometry& geometry, int axis, int side, const Term& time,
            const std::function<Term(int axis)>& index_along) {
    TermRewriter place([&](const Term& term) -> std::optional<Term> {
        if (term->op == TermNode::Op::time) return time;
        if (term->op != TermNode::Op::position) return std::nullopt;
        if (term->index != axis) return index_along(term->index);
        return side == 0 ? Term(-0.5) : geometry.cells.at(axis) - 0.5;
    });
    face.a = place(face.a);
    face.b = place(face.b);
    return face;
}

class GhostReader {
public:
    GhostReader(EquationSystem& system, const GhostRule& rule, const Moment& moment,
                bool mirrors_clamps)
        : system_(system),
          geometry_(system.geometry()),
          rule_(rule),
          moment_(moment),
          mirrors_clamps_(mirrors_clamps) {}

    std::optional<Term> replace(const Term& term) {
        if (term->op == TermNode::Op::time) return moment_.time;
        if (term->op == TermNode::Op::variable) return read(term->index, term->offset, 0);
        if (term->op != TermNode::Op::position) return std::nullopt;
        return position_of(*term);
    }

private:
    /// Beyond a mirror the last move turns round, so a formula's gradient is mirrored as a field's
    /// is.
    Term position_of(const TermNode& node) const {
        const int offset = node.offset.at(node.index);
        const int side = offset > 0 ? 1 : 0;
        const Term index = index_at(node.index, offset, node.folds.at(side));
        const double move = node.count;
        if (offset == 0 || node.folds.at(side) != Fold::mirror) return index + move;
        return index + select_term(is_within(std::abs(offset), node.index, side), -move, move);
    }

    std::string cell(int axis) const { return along_axis("cell", axis, geometry_.axes); }
    std::string size(int axis) const { return along_axis("grid_size", axis, geometry_.axes); }

    Term index_at(int axis, int offset, Fold fold) const {
        if (offset == 0) return symbol_term(cell(axis), DType::int32);
        const std::string at =
            format_text("{} {} {}", cell(axis), offset < 0 ? '-' : '+', std::abs(offset));
        return symbol_term(folded_index(at, size(axis), fold, offset > 0 ? 1 : 0), DType::int32);
    }

    /// Whether the cell is one of the first `count` from the side.
    Term is_within(int count, int axis, int side) const {
        return test_term(side == 0 ? format_text("{} < {}", cell(axis), count)
                                   : format_text("{} >= {} - {}", cell(axis), size(axis), count));
    }

    /// The condition on a side whose ghosts are not the ones that a plain read gives.
    std::optional<Face> face_of(const Variable& variable, int axis, int side, int reach) const {
        const std::optional<Face>& face = variable.faces.at(axis).at(side);
        if (face) return face->kind == FaceKind::mirror ? std::nullopt : face;
        const bool is_clamped = variable.edges.at(axis).at(side).kind == Edge::Kind::clamp;
        return is_clamped && mirrors_clamps_ && reach > 1 ? std::optional(Face{}) : std::nullopt;
    }

    /// The variable at the offset, with the conditions of this axis and the later ones applied.
    Term read(int index, const CellOffset& offset, int axis) {
        if (axis == geometry_.axes) {
            const auto replacement = moment_.replacements.find(index);
            return variable_term(
                replacement != moment_.replacements.end() ? replacement->second : index, offset);
        }
        const std::tuple key{index, offset, axis};
        if (const auto found = reads_.find(key); found != reads_.end()) return found->second;
        require_few_terms(reads_.size());
        return reads_.emplace(key, read_across(index, offset, axis)).first->second;
    }

    Term read_across(int index, const CellOffset& offset, int axis) {
        const Variable& variable = system_.variable(index);
        const int reach = std::abs(offset.at(axis));
        const int side = offset.at(axis) > 0 ? 1 : 0;
        Term result = read(index, offset, axis + 1);
        const std::optional<Face> stated = face_of(variable, axis, side, reach);
        if (reach == 0 || !stated) return result;
        Face face = placed(*stated, geometry_, axis, side, moment_.time, [&](int other) {
            const int moved = offset.at(other);
            return index_at(other, moved, fold_of(variable.edges.at(other).at(moved > 0 ? 1 : 0)));
        });
        const bool reflects =
            rule_.order == 2 || face.always_reflects || face.kind == FaceKind::mirror;
        if (reflects && face.kind == FaceKind::derivative && face.b.is(0)) return result;
        // Several ghosts share the condition's value, which only cells near the side should pay
        // for.
        if (face.b->is_costly && (reach > 1 || rule_.order > 2))
            face.b = select_term(is_within(std::max(reach, rule_.order), axis, side), face.b, 0.0);
        for (int gap = reach - 1; gap >= 0; --gap) {
            // The cell that lies so far in from the side, for one that lies `gap` in.
            const auto inner = [&](int distance) {
                CellOffset moved = offset;
                moved.at(axis) = side == 0 ? distance - gap : gap - distance;
                system_.require_cells(axis, distance + 1);
                return read(index, moved, axis + 1);
            };
            result = select_term(is_within(gap + 1, axis, side),
                                 ghost(face, reflects, inner, axis, reach - gap), result);
        }
        return result;
    }

    Term ghost(const Face& face, bool reflects, const std::function<Term(int)>& inner, int axis,
               int depth) const {
        const Term& spacing = geometry_.spacing.at(axis);
        const Term width = (2.0 * depth - 1) * spacing;
        if (reflects && face.kind == FaceKind::robin) {
            system_.require_nonzero(
                1.0 + 0.5 * width * face.a, face.origin,
                format_text("this Robin condition gives no ghost cell, since its a is -2 / {}; "
                            "change a or the spacing",
                            depth == 1 ? format_text("d{}", axis_names[axis])
                                       : format_text("({} d{})", 2 * depth - 1, axis_names[axis])));
        }
        if (reflects) return reflected(face, inner(depth - 1), width);
        const Extrapolation fit(face.kind, rule_.order);
        std::vector<Term> cells;
        cells.reserve(fit.cells());
        for (int distance = 0; distance < fit.cells(); ++distance) cells.push_back(inner(distance));
        return extrapolated(face, fit, cells, spacing, depth);
    }

    EquationSystem& system_;
    Geometry geometry_;
    const GhostRule& rule_;
    const Moment& moment_;
    bool mirrors_clamps_;
    std::map<std::tuple<int, CellOffset, int>, Term> reads_;
};

}  // namespace

GhostRule ghost_rule_for(EquationSystem& system, const Term& term) {
    const GridSpec& grid = system.sketch().grid.value();
    // Extrapolated ghosts would leave a third or fourth derivative short of boundary conditions.
    return {term->derivatives > 2 ? 2 : grid.order};
}

Term time_now() {
    return symbol_term("t", DType::float64);
}

Term with_ghosts(EquationSystem& system, const Term& term, const GhostRule& rule,
                 const Moment& moment) {
    GhostReader plain(system, rule, moment, false);
    GhostReader mirroring(system, rule, moment, true);
    return TermRewriter([&](const Term& part) {
        return (part->mirrors_clamps ? mirroring : plain).replace(part);
    })(term);
}

Term reflected_ghost(EquationSystem& system, const FieldSpec& field, int component, int axis,
                     int side, const Term& mirrored) {
    const Geometry geometry = system.geometry_of(field.shape);
    const auto place = [&](int along) { return along_axis("rn_at", along, geometry.axes); };
    const auto size = [&](int along) {
        return along_axis(field.name + ".size", along, geometry.axes);
    };
    // The later axes' conditions apply first, to a value that is still mirrored in the earlier
    // ones.
    const auto index_along = [&](int other) {
        std::string index = place(other);
        for (const int end : {0, 1}) {
            const Edge& edge = field.edges.at(other).at(end);
            if (end == 1 && edge.kind == Fold::wrap) continue;
            index = folded_index(index, size(other), other < axis ? edge.kind : fold_of(edge), end);
        }
        return symbol_term(index, DType::int32);
    };
    const Variable& variable = system.variable(system.variables_of(field).at(component));
    const Face face = placed(variable.faces.at(axis).at(side).value(), geometry, axis, side,
                             time_now(), index_along);
    const std::string cells = side == 0 ? format_text("-1 - 2 * {}", place(axis))
                                        : format_text("2 * ({} - {}) + 1", place(axis), size(axis));
    return reflected(face, mirrored, symbol_term(cells, DType::int32) * geometry.spacing.at(axis));
}

}  // namespace runnel
