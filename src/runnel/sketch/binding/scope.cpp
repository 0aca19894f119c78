#include "runnel/sketch/binding/scope.hpp"

#include <algorithm>

#include "runnel/core/life_rule.hpp"
#include "runnel/core/named.hpp"

namespace runnel {
namespace {

std::string glsl_type(const ParamSpec& param, const UserCode& code) {
    return param.type == OptionType::real && code.in_doubles ? "double" : glsl_type_of(param);
}

std::string glsl_literal(const ParamSpec& param, double value, const UserCode& code) {
    const UniformValue typed = uniform_value(param, value);
    const auto* first = typed.components.begin();
    return format_text("{}({:.17e}lf)", glsl_type(param, code),
                       fmt::join(first, first + typed.count, "lf, "));
}

void add_constant(Scope& scope, const std::string& type, const std::string& name,
                  const std::string& value) {
    scope.lists["CONSTANT"].push_back({{"TYPE", type}, {"NAME", name}, {"VALUE", value}});
}

/// Where the code uses a name, in the words of `require_float`.
std::string use_of(const std::string& name, const UserCode& code) {
    const Origin& origin = code.names.at(name).origin;
    return format_text("{}:{} uses it", origin.file, origin.line);
}

void add_params(Scope& scope, const UserCode& code, const PlanInputs& inputs) {
    const NameSet constants = constant_params(inputs.sketch);
    for (const ParamSpec& param : inputs.sketch.params) {
        for (size_t index = 0; index < param.choices.size(); ++index) {
            const std::string name = choice_constant(param, param.choices[index]);
            if (code.names.contains(name)) add_constant(scope, "int", name, std::to_string(index));
        }
        if (!code.names.contains(param.name)) continue;
        const bool as_float =
            glsl_type(param, code) == "float" || code.math.rounded_names.contains(param.name);
        if (as_float && !code.own_names.contains(param.name)) {
            const std::string use = use_of(param.name, code);
            require_float(param.name, inputs.params.at(param.name), use);
            scope.float_params.emplace(param.name, use);
        }
        if (constants.contains(param.name)) {
            add_constant(scope, glsl_type(param, code), param.name,
                         glsl_literal(param, inputs.params.at(param.name), code));
        } else {
            scope.lists["UNIFORM"].push_back(
                {{"TYPE", glsl_type(param, code)}, {"NAME", param.name}});
            scope.params.push_back(&param);
        }
    }
}

void add_field_facts(Scope& scope, const UserCode& code, const PlanInputs& inputs) {
    for (const FieldSpec& field : inputs.sketch.fields) {
        if (!code.names.contains(field.name)) continue;
        const Grid grid = grid_of(field, inputs.params);
        const std::string type = index_type(grid);
        add_constant(scope, type, "rn_size_" + field.name,
                     format_text("{}(ivec3({}))", type, fmt::join(grid.size, ", ")));
        add_constant(scope, "bool", "rn_given_" + field.name,
                     inputs.given.contains(field.name) ? "true" : "false");
    }
}

}  // namespace

Scope scope_of(const UserCode& code, const PlanInputs& inputs) {
    Scope scope;
    add_params(scope, code, inputs);
    add_field_facts(scope, code, inputs);
    for (const auto& [name, line] : code.names) {
        if (code.own_names.contains(name)) continue;
        if (name == "pi") add_constant(scope, "float", name, "3.14159265358979");
        if (name == "random" || name == "random_normal") {
            scope.lists["FUNCTION"].push_back(
                {{"NAME", name}, {"CALL", name == "random" ? "rn_uniform" : "rn_normal"}});
            scope.draws_random_numbers = true;
        }
        if (const MetricSpec* metric = metric_called(inputs.sketch, name)) {
            const bool wide = code.in_doubles || is_double_metric(inputs.sketch, *metric);
            scope.lists["UNIFORM"].push_back({{"TYPE", wide ? "double" : "float"}, {"NAME", name}});
            scope.metrics.push_back(name);
            if (!wide || code.math.rounded_names.contains(name)) {
                scope.float_metrics.emplace(name, use_of(name, code));
            }
        }
    }
    return scope;
}

UniformValue uniform_value(const ParamSpec& param, double value) {
    switch (param.type) {
        case OptionType::real:
        case OptionType::real64: return value;
        case OptionType::boolean: return value != 0;
        case OptionType::life_rule: return life_rule_masks(static_cast<int>(value));
        default: return static_cast<int>(value);
    }
}

}  // namespace runnel
