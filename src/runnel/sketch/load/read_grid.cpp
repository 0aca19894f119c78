#include "runnel/sketch/load/read_grid.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_boundary.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/model/generated.hpp"

namespace runnel {
namespace {

/// Reads one value for all axes, a list in the order of the shape, or a table by x, y and z.
void read_by_axis(const TomlValue& given, size_t axes, const Sketch& sketch,
                  std::array<Formula, 3>& values) {
    const std::vector<std::string> params = names_of(sketch.params);
    std::vector<std::string> keys{"x", "y", "z"};
    keys.resize(axes);
    if (given.type == TomlValue::Type::table) given.allow_only(keys);
    if (given.type == TomlValue::Type::list && given.children.size() != axes) {
        given.reject(format_text("'{}' is one number, or a list of {} in the order of the shape",
                                 given.name, axes));
    }
    for (size_t axis = 0; axis < axes; ++axis) {
        const TomlValue& value = given.type == TomlValue::Type::table ? given.at(keys[axis])
                                 : given.type == TomlValue::Type::list
                                     ? given.children[axes - 1 - axis]
                                     : given;
        values.at(axis) = value.formula(params);
        if (values.at(axis).names().empty() && !std::isfinite(values.at(axis).evaluate({})))
            value.reject(format_text("'{}' must be finite", given.name));
    }
}

std::string bracketed(const Formula& formula) {
    const bool is_plain = formula.lone_name() || parse_number(formula.text());
    return is_plain ? formula.text() : "(" + formula.text() + ")";
}

/// The sketch's own param dx, dy or dz.
const ParamSpec* own_spacing(const Sketch& sketch, size_t axis) {
    const ParamSpec* param = find_named(sketch.params, format_text("d{}", axis_names[axis]));
    return param != nullptr && !param->is_vector() ? param : nullptr;
}

/// Each axis takes its own param, or else dx.
void take_spacing_from_params(GridSpec& grid, Sketch& sketch) {
    for (size_t axis = 0; axis < grid.shape.size(); ++axis) {
        const ParamSpec* own = own_spacing(sketch, axis);
        const ParamSpec* param = own != nullptr ? own : own_spacing(sketch, 0);
        if (param != nullptr) grid.spacing.at(axis) = Formula::parse(param->name);
        if (own != nullptr)
            sketch.requirements.push_back(
                {Formula::parse(own->name + " > 0"), "the grid's spacing must be above 0"});
    }
}

/// Expressions take such a param for the spacing, while derivatives use the grid's.
void note_second_spacing(const ParamSpec& param, const Formula& spacing, Sketch& sketch) {
    const auto bare = [](const Formula& formula) { return replace_all(formula.text(), " ", ""); };
    if (spacing.lone_name() == param.name ||
        (param.derived && bare(*param.derived) == bare(spacing)))
        return;
    sketch.notes.push_back(
        format_text("{0}:{1}: the param '{2}' hides the grid's {2}, which is {3}; derivatives and "
                    "coordinates use the grid's",
                    param.origin.file, param.origin.line, param.name, spacing.text()));
}

void read_spacing(const TomlValue& table, GridSpec& grid, Sketch& sketch) {
    if (table.find("spacing") == nullptr && table.find("size") == nullptr)
        return take_spacing_from_params(grid, sketch);
    const TomlValue& given = *table.exactly_one_of({"spacing", "size"}).first;
    const size_t axes = grid.shape.size();
    read_by_axis(given, axes, sketch, grid.spacing);
    for (size_t axis = 0; axis < axes; ++axis) {
        Formula& spacing = grid.spacing.at(axis);
        const std::string problem = format_text("the grid's {} must be above 0", given.name);
        if (!spacing.names().empty()) {
            sketch.requirements.push_back({Formula::parse(bracketed(spacing) + " > 0"), problem});
        } else if (spacing.evaluate({}) <= 0) {
            given.reject(problem);
        }
        if (given.name == "size")
            spacing =
                Formula::parse(bracketed(spacing) + " / " + bracketed(grid.shape[axes - 1 - axis]));
        if (const ParamSpec* own = own_spacing(sketch, axis))
            note_second_spacing(*own, spacing, sketch);
    }
}

/// `stem`, with a number if the manifest declares something of that name.
std::string undeclared_name(const TomlValue& root, const std::string& stem) {
    const auto is_declared = [&](const std::string& name) {
        return std::ranges::any_of(std::array{"params", "fields", "equations", "metrics"},
                                   [&](const char* key) {
                                       const TomlValue* table = root.find(key);
                                       return table != nullptr && table->find(name) != nullptr;
                                   });
    };
    std::string name = stem;
    for (int number = 2; is_declared(name); ++number) name = format_text("grid_{}{}", stem, number);
    return name;
}

}  // namespace

void read_grid(const TomlValue& root, Sketch& sketch) {
    const TomlValue* table = root.find("grid");
    if (table == nullptr) return;
    table->allow_only({"shape", "spacing", "size", "origin", "boundary", "order"});
    GridSpec grid{read_shape(table->at("shape"), sketch)};
    const size_t axes = grid.shape.size();
    read_spacing(*table, grid, sketch);
    if (const auto* origin = table->find("origin"))
        read_by_axis(*origin, axes, sketch, grid.origin);
    for (size_t axis = 0; axis < axes; ++axis)
        grid.edges.at(axis).fill({.kind = Edge::Kind::mirror});
    if (const auto* boundary = table->find("boundary"))
        read_boundary(*boundary, axes, sketch, grid.edges);
    if (const auto* order = table->find("order")) {
        if (!listed("2 4 6 8", format_text("{}", order->number())))
            order->reject("the order is 2, 4, 6 or 8");
        grid.order = static_cast<int>(order->number());
    }
    const auto add_param = [&](const std::string& stem, const Formula& formula) {
        const std::string name = undeclared_name(root, stem);
        return sketch.params
            .emplace_back(hidden_param(name, formula, sketch.in_doubles, table->origin))
            .name;
    };
    for (size_t axis = 0; axis < axes; ++axis) {
        grid.spacing_params.at(axis) =
            add_param(format_text("d{}", axis_names[axis]), grid.spacing.at(axis));
        grid.origin_params.at(axis) =
            add_param(format_text("grid_origin_{}", axis_names[axis]), grid.origin.at(axis));
    }
    sketch.grid = std::move(grid);
}

}  // namespace runnel
