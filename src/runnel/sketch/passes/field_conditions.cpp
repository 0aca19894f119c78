#include "runnel/sketch/passes/field_conditions.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/sketch/equations/system.hpp"
#include "runnel/solvers/checks.hpp"

namespace runnel {
namespace {

/// What a side's formula calls the cell's indices, x first. No param can have these names.
constexpr std::array<std::string_view, 3> index_names{"rn_cell_x", "rn_cell_y", "rn_cell_z"};

bool is_index_name(const std::string& name) {
    return std::ranges::count(index_names, name) > 0;
}

bool varies_along_side(const Formula& formula) {
    return std::ranges::any_of(formula.names(), is_index_name);
}

/// A term of a condition on this side as a formula, if the host can work it out.
std::optional<Formula> formula_on_side(const Term& term, const Geometry& geometry, int axis,
                                       int side) {
    const auto named = [](std::string_view name) {
        return term_of(Formula::parse(std::string(name)));
    };
    const Term placed = TermRewriter([&](const Term& part) -> std::optional<Term> {
        if (part->op == TermNode::Op::time) return named("t");
        if (part->op == TermNode::Op::symbol && listed("t dt", part->text))
            return named(part->text);
        if (part->op != TermNode::Op::position) return std::nullopt;
        if (part->index != axis) return named(index_names.at(part->index));
        return side == 0 ? Term(-0.5) : geometry.cells.at(axis) - 0.5;
    })(term);
    return placed->is_uniform ? std::optional(formula_of(placed)) : std::nullopt;
}

/// The spacing along one axis of the array, as the op will take it.
double spacing_along(const OptionValues& options, size_t at) {
    const auto given = options.find("spacing");
    if (given == options.end()) return 1;
    if (const auto* one = std::get_if<double>(&given->second)) return *one;
    const auto& each = std::get<std::vector<double>>(given->second);
    return each.empty() ? 1 : each[std::min(at, each.size() - 1)];
}

}  // namespace

FieldConditions::FieldConditions(const Sketch& sketch, const FieldSpec& field, const PassSpec& pass)
    : axes_(field.shape.size()) {
    const int rank = static_cast<int>(axes_.size());
    if (field.type.components > 1 || is_complex(field.type.dtype)) {
        throw_input_error(pass.origin,
                          "poisson solves for one real number a cell, and '{}' holds {}",
                          field.name, field.type.glsl);
    }
    if (sketch.grid && std::ssize(sketch.grid->shape) == rank) {
        spacing_.assign(sketch.grid->spacing.rend() - rank, sketch.grid->spacing.rend());
        order_ = sketch.grid->order;
    }

    Sketch scope = sketch;
    const std::vector<EquationSpec> no_equations;
    EquationSystem system(scope, no_equations);
    const Variable& variable = system.variable(system.variables_of(field).front());
    const Geometry geometry = system.geometry_of(field.shape);
    const auto& options = std::get<OpPassSpec>(pass.body).options;
    for (int at = 0; at < rank; ++at) {
        Axis& axis = axes_[at];
        axis.is_default = !options.contains("boundary") && !options.contains({"xyz"[at]});
        axis.wraps = field.edges.at(at)[0].kind == Edge::Kind::wrap;
        for (int end = 0; end < 2 && axis.is_default; ++end) {
            const Edge& edge = field.edges.at(at).at(end);
            Side& side = axis.sides.at(end);
            if (edge.kind == Edge::Kind::constant) side = {1, 0, edge.value, true};
            const std::optional<Face>& face = variable.faces.at(at).at(end);
            const bool mirrors =
                face ? face->kind == FaceCondition::Kind::mirror : edge.kind == Edge::Kind::mirror;
            if (order_ > 2 && !axis.wraps && !mirrors && !options.contains("order")) {
                throw_input_error(
                    pass.origin,
                    "poisson solves at the grid's order of {} only where sides are \"wrap\" or "
                    "\"mirror\", and the {} boundary of '{}' is not; options = {{ order = 2 }} "
                    "solves the second-order stencil instead",
                    order_, "xyz"[at], field.name);
            }
            if (!face || mirrors) continue;
            const std::optional<Formula> a = formula_on_side(face->a, geometry, at, end);
            const std::optional<Formula> b = formula_on_side(face->b, geometry, at, end);
            if (!a || !b || varies_along_side(*a)) {
                throw_input_error(
                    pass.origin,
                    "poisson cannot take the {} boundary of '{}'. A side may follow params, t and "
                    "the coordinates, and the first of a Robin pair only params and t",
                    "xyz"[at], field.name);
            }
            side = face->kind == FaceCondition::Kind::value ? Side{1, 0, *b} : Side{*a, 1, *b};
        }
    }
}

const Array& FieldConditions::targets_of(Device& device, const Formula::Lookup& lookup, Side& side,
                                         const Shape& shape, DType dtype) {
    std::map<std::string, double> values;
    std::vector<double> sources;
    for (const std::string& name : side.target.names()) {
        if (!is_index_name(name)) sources.push_back(values[name] = lookup(name));
    }
    if (side.targets && side.sources == sources) return *side.targets;
    const Formula::Lookup value_of = [&](const std::string& name) { return values.at(name); };
    std::vector<double> targets(element_count(shape));
    for (int64_t cell = 0; cell < std::ssize(targets); ++cell) {
        int64_t rest = cell;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            const int64_t length = shape[shape.size() - 1 - axis];
            values[std::string(index_names.at(axis))] = static_cast<double>(rest % length);
            rest /= length;
        }
        targets[cell] = side.target.evaluate(value_of);
    }
    if (!side.targets) side.targets = device.allocate(dtype, shape);
    upload_into(device, *side.targets, convert(HostArray(shape, targets), dtype));
    side.sources = std::move(sources);
    return *side.targets;
}

void FieldConditions::complete(Device& device, const Formula::Lookup& lookup, OptionValues& options,
                               Array& f) {
    const Shape shape = f.shape();
    if (shape.size() != axes_.size())
        throw_input_error("poisson: f is {}, and u has {} axes", describe(shape), axes_.size());
    std::vector<double> spacing;
    spacing.reserve(spacing_.size());
    for (const Formula& formula : spacing_) spacing.push_back(formula.evaluate(lookup));
    if (!spacing.empty()) options.emplace("spacing", std::move(spacing));
    options.emplace("order", static_cast<double>(order_));

    for (size_t axis = 0; axis < axes_.size(); ++axis) {
        if (!axes_[axis].is_default) continue;
        const size_t at = shape.size() - 1 - axis;
        const double h = spacing_along(options, at);
        std::vector<std::string> texts;
        for (int end = 0; end < 2 && !axes_[axis].wraps; ++end) {
            Side& side = axes_[axis].sides.at(end);
            const double a = side.of_value.evaluate(lookup);
            const double b = side.is_beyond ? h / 2 : side.of_derivative;
            const bool varies = varies_along_side(side.target);
            texts.push_back(
                format_text("robin={}:{}:{}", a, b, varies ? 0 : side.target.evaluate(lookup)));
            if (!varies) continue;
            if (options.at("order") != OptionValue(2.0))
                throw_input_error("poisson: a side that varies needs order 2");
            Shape face = shape;
            face[at] = 1;
            Shape line(shape.size(), 1);
            line[at] = shape[at];
            const Expr is_beside = positions(View::dense(line)) == (end == 0 ? 0 : shape[at] - 1);
            const Array& targets =
                targets_of(device, lookup, side, face, real_dtype_for("poisson", f));
            f = evaluate(device,
                         f - where(is_beside, targets * (1 / ((a / 2 + b / h) * h * h)), 0));
        }
        options[{"xyz"[axis]}] = texts.empty() ? "wrap" : texts[0] + "," + texts[1];
    }
}

}  // namespace runnel
