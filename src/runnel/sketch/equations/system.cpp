#include "runnel/sketch/equations/system.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runnel/core/named.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/equations/interpreter.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

/// A number fills every component.
std::vector<Term> parts_for(const CellType& type, const Tensor& value) {
    if (is_complex(type.dtype)) return {value.items[0].re, value.items[0].im};
    std::vector<Term> parts(type.components, value.items[0].re);
    for (int index = 0; index < value.size(); ++index) parts[index] = value.items[index].re;
    return parts;
}

bool fits_type(const CellType& type, const Tensor& value) {
    return (value.shape.empty() || value.shape == std::vector{type.components}) &&
           (is_complex(type.dtype) ? value.shape.empty() : !value.is_complex());
}

std::string misfit(const FieldSpec& field, const Tensor& value, std::string_view role) {
    return format_text("{} is {}, but '{}' holds {}", role, value.description(), field.name,
                       field.type.glsl);
}

/// Why a pass cannot take this number; empty if it can.
std::string coefficient_problem(double value, bool in_doubles) {
    using Limits = std::numeric_limits<float>;
    if (!std::isfinite(value)) return "which is not a finite number";
    const double size = std::abs(value);
    if (in_doubles || size == 0 || (size >= Limits::min() && size <= Limits::max())) return "";
    return "which a float cannot hold. Change the units, or set precision = \"double\"";
}

}  // namespace

int parts_in(const CellType& type) {
    return is_complex(type.dtype) ? 2 : type.components;
}

Term Geometry::coordinate(int axis) const {
    const Term position({.op = TermNode::Op::position, .index = axis});
    return origin.at(axis) + exact_product(position + 0.5, spacing.at(axis));
}

EquationSystem::EquationSystem(Sketch& sketch, const std::vector<EquationSpec>& equations)
    : sketch_(sketch), equations_(equations) {
    if (equations.empty()) return;
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        const auto* body = pass.as<CodePassSpec>();
        if (body == nullptr) return;
        for (const Token& token : tokenize(body->code)) words_of_passes_.insert(token.text);
    });
}

Geometry EquationSystem::geometry_of(const std::vector<Formula>& shape) const {
    Geometry geometry{static_cast<int>(shape.size())};
    const std::optional<GridSpec>& grid = sketch_.grid;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        geometry.cells.at(axis) = term_of(shape[shape.size() - 1 - axis]);
        if (!grid || grid->shape.size() != shape.size()) continue;
        geometry.spacing.at(axis) = term_of(grid->spacing.at(axis));
        geometry.origin.at(axis) = term_of(grid->origin.at(axis));
    }
    return geometry;
}

Tensor EquationSystem::evaluate(const WrittenExpression& source, bool is_exact) {
    return interpret(*this, source, {.geometry = geometry(), .is_exact = is_exact});
}

std::vector<Term> EquationSystem::evaluate_for(const FieldSpec& field,
                                               const WrittenExpression& source,
                                               std::string_view role, bool is_exact) {
    const Tensor value = evaluate(source, is_exact);
    if (fits_type(field.type, value)) return parts_for(field.type, value);
    const bool could_be_declared =
        value.shape.size() == 1 && value.size() <= 4 && !value.is_complex();
    reject_expression(
        source, {},
        misfit(field, value, role) +
            (could_be_declared
                 ? format_text("; if that is meant, give it type = \"vec{}\"", value.size())
                 : ""));
}

const std::vector<Term>& EquationSystem::value_of(const EquationSpec& equation) {
    const auto [entry, is_new] = values_.try_emplace(equation.name);
    if (is_new) {
        entry->second = evaluate_for(*find_named(sketch_.fields, equation.name),
                                     equation.value.value(), "the value");
    } else if (entry->second.empty()) {
        throw_error<ExpressionError>("the value of '{}' depends on itself", equation.name);
    }
    return entry->second;
}

Tensor EquationSystem::meaning_of(const FieldSpec& field) {
    const EquationSpec* equation = find_named(equations_, field.name);
    const bool is_value = equation != nullptr && equation->value;
    std::vector<Term> parts = is_value ? value_of(*equation) : std::vector<Term>{};
    if (!is_value || equation->has_boundary) {
        const std::vector<int>& indices = variables_of(field);
        parts.resize(indices.size());
        for (size_t at = 0; at < indices.size(); ++at) {
            if (is_value) variable(indices[at]).definition = parts[at];
            parts[at] = variable_term(indices[at]);
        }
    }
    if (is_complex(field.type.dtype)) return ComplexTerm{parts[0], parts[1]};
    return stacked({parts.begin(), parts.end()});
}

std::vector<Face> EquationSystem::faces_of(const FieldSpec& field, const Edge& edge) {
    const Context context{.geometry = geometry_of(field.shape), .is_boundary = true};
    const bool by_component = edge.faces.size() > 1;
    CellType type = field.type;
    if (by_component) type.components = 1;
    std::vector<Face> faces;
    for (const FaceCondition& condition : edge.faces) {
        const auto parts_of = [&](const WrittenExpression& source, bool is_real) {
            const Tensor value = source.text.empty() ? Tensor() : interpret(*this, source, context);
            if (!fits_type(type, value)) {
                reject_expression(source, {},
                                  by_component ? "one component's boundary is one number"
                                               : misfit(field, value, "the boundary"));
            }
            if (is_real && value.is_complex())
                reject_expression(source, {}, "the first of a Robin pair is real");
            std::vector<Term> parts = parts_for(type, value);
            if (is_real && is_complex(type.dtype)) parts[1] = parts[0];
            return parts;
        };
        const std::vector<Term> a = parts_of(condition.a, true);
        const std::vector<Term> b = parts_of(condition.b, false);
        for (size_t at = 0; at < b.size(); ++at)
            faces.push_back({condition.kind, a[at], b[at], false, condition.b.origin});
    }
    return faces;
}

const std::vector<int>& EquationSystem::variables_of(const FieldSpec& field) {
    if (field_variables_.contains(field.name)) return field_variables_.at(field.name);
    std::vector<Variable> parts(parts_in(field.type), {field.name, field.type, 0, field.edges});
    for (size_t axis = 0; axis < field.shape.size(); ++axis) {
        for (const size_t side : {0, 1}) {
            const std::vector<Face> faces = faces_of(field, field.edges.at(axis).at(side));
            for (size_t at = 0; at < faces.size(); ++at) parts.at(at).faces[axis][side] = faces[at];
        }
    }
    std::vector<int>& indices = field_variables_[field.name];
    for (Variable& part : parts) {
        part.component = static_cast<int>(indices.size());
        indices.push_back(add_variable(std::move(part)));
    }
    return indices;
}

int EquationSystem::add_variable(Variable variable) {
    variables_.push_back(std::move(variable));
    return static_cast<int>(variables_.size()) - 1;
}

Term EquationSystem::draw(const std::string& function) {
    return Term({.op = TermNode::Op::draw, .index = draws_++, .text = function});
}

std::string EquationSystem::unused_name(const std::string& stem) const {
    std::string name = stem;
    for (int number = 2; has_name(sketch_, name) || words_of_passes_.contains(name); ++number)
        name = format_text("{}_{}", stem, number);
    return name;
}

const std::string& EquationSystem::coefficient(const Term& term, bool in_doubles,
                                               const WrittenExpression& source) {
    require_finite_numbers(term);
    const auto [entry, is_new] = coefficients_.try_emplace({term->id, in_doubles});
    if (!is_new) return entry->second;
    entry->second = unused_name(format_text("coefficient{}", coefficients_.size()));
    const Formula formula = formula_of(term);
    const auto checked_value = [=](const Formula::Lookup& lookup) {
        const double value = formula.evaluate(lookup);
        const std::string problem = coefficient_problem(value, in_doubles);
        if (problem.empty()) return value;
        reject_expression(
            source, {},
            format_text("with these params, {} is {}, {}", formula.text(),
                        std::isnan(value) ? "NaN" : format_text("{}", value), problem));
    };
    sketch_.params.push_back(hidden_param(entry->second,
                                          {formula.text(), formula.names(), checked_value},
                                          in_doubles, source.origin));
    return entry->second;
}

void EquationSystem::require_cells(int axis, int count) {
    std::vector<Requirement>& requirements = sketch_.requirements;
    if (count < 2) return;
    const auto [entry, is_new] = least_cells_.try_emplace(axis, count, requirements.size());
    if (is_new) requirements.emplace_back();
    auto& [least, index] = entry->second;
    least = std::max(least, count);
    const GridSpec& grid = sketch_.grid.value();
    const Formula& cells = grid.shape[grid.shape.size() - 1 - axis];
    const std::string problem = format_text(
        "the grid is too small: at order {}, the equations' boundaries read {} cells along {}{}",
        grid.order, least, axis_names[axis],
        cells.names().empty() ? ", and it has " + cells.text() : "");
    const Origin& origin = find_named(sketch_.params, grid.spacing_params.at(axis))->origin;
    requirements[index] = {Formula::parse(format_text("{} >= {}", cells.text(), least)),
                           error_at({"", origin}, problem)};
}

void EquationSystem::require_nonzero(const Term& term, const Origin& origin,
                                     const std::string& problem) {
    if (term.is(0)) throw_input_error(origin, "{}", problem);
    if (!term->is_uniform || term.number() || !nonzero_terms_.insert(term->id).second) return;
    const Formula value = formula_of(term);
    const auto holds = [value](const Formula::Lookup& lookup) {
        return value.evaluate(lookup) != 0 ? 1.0 : 0.0;
    };
    sketch_.requirements.push_back(
        {{value.text() + " != 0", value.names(), holds}, error_at({"", origin}, problem)});
}

}  // namespace runnel
