#include "runnel/sketch/analysis/outer_names.hpp"

#include <algorithm>
#include <numbers>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {
namespace {

using enum GlslType::Base;

GlslType type_of_cell(const CellType& type) {
    if (type.is_array) return {.base = type.has_doubles() ? float64 : float32, .array_depth = 1};
    if (is_complex(type.dtype)) return complex_type(type.has_doubles() ? float64 : float32);
    return *builtin_type(type.glsl);
}

Symbol param_symbol(const ParamSpec& param, const CodeRules& rules) {
    Symbol symbol{.type = *builtin_type(glsl_type_of(param)),
                  .constant = rules.constants.contains(param.name),
                  .uniform = true};
    if (symbol.constant && symbol.type.is_real()) symbol.value = rules.constants.at(param.name);
    return symbol;
}

int axes_of(const UserCode& code, const Sketch& sketch, const CodeRules& rules) {
    if (rules.kind) return rules.axes;
    const UserCode::Uses& uses = code.read_nearby.empty() ? code.read_anywhere : code.read_nearby;
    const FieldSpec& field = uses.empty()
                                 ? sketch.fields.front()
                                 : require_named(sketch.fields, uses.begin()->first, "field");
    return static_cast<int>(field.shape.size());
}

std::optional<Symbol> builtin_symbol(const std::string& name, int axes, int dimensions) {
    const auto floats = [](GlslType type) {
        return Symbol{.type = std::move(type), .stored_as_float = true};
    };
    if (name == "pi") return Symbol{{float32}, true, true, false, std::numbers::pi};
    if (name == "cell") return Symbol{{int32, axes}};
    if (name == "grid_size") return Symbol{{int32, axes}, true, true};
    if (listed("step_index repeat_index other_index", name)) return Symbol{{int32}};
    if (name == "next") return Symbol{{.struct_name = "rn_Cell"}};
    if (name == "other") return floats({.struct_name = "rn_Cell"});
    if (name == "brush") return floats({.struct_name = "rn_Brush"});
    if (name == "other_offset") return floats({float32, dimensions});
    if (name == "rn_point") return floats({float32, 3});
    return builtin_variable(name);
}

bool is_double_field(const Sketch& sketch, const std::string& name) {
    const FieldSpec* field = find_named(sketch.fields, name);
    return field != nullptr && field->type.has_doubles();
}

}  // namespace

bool computes_in_doubles(const UserCode& code, const Sketch& sketch, const CodeRules& rules) {
    if (sketch.in_doubles) return true;
    if (rules.kind) {
        return std::ranges::any_of(concatenated(rules.writes, rules.scatters),
                                   [&](const auto& name) { return is_double_field(sketch, name); });
    }
    return std::ranges::any_of(code.names, [&](const auto& use) {
        const MetricSpec* metric = metric_called(sketch, use.first);
        return metric != nullptr ? is_double_metric(sketch, *metric)
                                 : is_double_field(sketch, use.first);
    });
}

OuterNames outer_names(const UserCode& code, const Sketch& sketch, const CodeRules& rules) {
    OuterNames names{.floats_are_doubles = sketch.in_doubles};
    for (const FieldSpec& field : sketch.fields) {
        names.fields[field.name] = {type_of_cell(field.type), static_cast<int>(field.shape.size())};
        names.structs["rn_Cell"].push_back({field.name, type_of_cell(field.type)});
        names.has_complex_numbers |= is_complex(field.type.dtype);
    }
    names.structs["rn_Brush"] = {{"value", {float32}},
                                 {"erases", {boolean}},
                                 {"motion", {float32, 3}},
                                 {"strength", {float32}}};
    names.find = [&, axes = axes_of(code, sketch, rules)](const std::string& name) {
        if (const ParamSpec* param = find_named(sketch.params, name))
            return std::optional(param_symbol(*param, rules));
        if (const MetricSpec* metric = metric_called(sketch, name)) {
            return std::optional(
                Symbol{{is_double_metric(sketch, *metric) ? float64 : float32, metric->components},
                       false,
                       true});
        }
        for (const ParamSpec& param : sketch.params) {
            for (const std::string& choice : param.choices) {
                if (choice_constant(param, choice) == name)
                    return std::optional(Symbol{{int32}, true, true});
            }
        }
        return builtin_symbol(name, axes, rules.dimensions);
    };
    return names;
}

}  // namespace runnel
