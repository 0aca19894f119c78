#include "runnel/sketch/scope.hpp"

#include <algorithm>

#include "runnel/sketch/dependencies.hpp"
#include "runnel/sketch/life_rule.hpp"
#include "runnel/sketch/named.hpp"

namespace runnel {
namespace {

std::string glsl_type(const ParamSpec& param) {
    // In the order of ParamType.
    constexpr std::array types{"int", "float", "double", "bool", "int", "ivec2"};
    return types.at(static_cast<size_t>(param.type));
}

UniformValue uniform_value(const ParamSpec& param, double value) {
    switch (param.type) {
        case ParamType::real:
        case ParamType::real64: return value;
        case ParamType::boolean: return value != 0;
        case ParamType::life_rule: return life_rule_masks(static_cast<int>(value));
        default: return static_cast<int>(value);
    }
}

std::string glsl_literal(const ParamSpec& param, double value) {
    const UniformValue typed = uniform_value(param, value);
    const auto* first = typed.components.begin();
    return format_text("{}({:.17e}lf)", glsl_type(param),
                       fmt::join(first, first + typed.count, "lf, "));
}

void add_constant(Scope& scope, const std::string& type, const std::string& name,
                  const std::string& value) {
    scope.lists["CONSTANT"].push_back({{"TYPE", type}, {"NAME", name}, {"VALUE", value}});
}

void add_params(Scope& scope, const UserCode& code, const State& state) {
    const NameSet constants = constant_params(state.sketch);
    for (const ParamSpec& param : state.sketch.params) {
        for (size_t index = 0; index < param.choices.size(); ++index) {
            const std::string name = replace_all(
                replace_all(param.name + "_" + param.choices[index], "-", "_"), " ", "_");
            if (code.names.contains(name)) add_constant(scope, "int", name, std::to_string(index));
        }
        if (!code.names.contains(param.name)) continue;
        if (constants.contains(param.name)) {
            add_constant(scope, glsl_type(param), param.name,
                         glsl_literal(param, state.params.at(param.name)));
        } else {
            scope.lists["UNIFORM"].push_back({{"TYPE", glsl_type(param)}, {"NAME", param.name}});
            scope.params.push_back(&param);
        }
    }
}

void add_field_facts(Scope& scope, const UserCode& code, const State& state) {
    for (const Field& field : state.fields) {
        if (!code.names.contains(field.name())) continue;
        const std::string type = index_type(field.grid());
        add_constant(scope, type, "rn_size_" + field.name(),
                     format_text("{}(ivec3({}))", type, fmt::join(field.grid().size, ", ")));
        add_constant(scope, "bool", "rn_given_" + field.name(), field.given ? "true" : "false");
    }
}

std::string glsl_type(const Sketch& sketch, const MetricSpec& metric) {
    const bool wide = std::ranges::any_of(fields_behind(sketch, metric), [&](const auto& name) {
        return find_named(sketch.fields, name)->type.dtype == DType::float64;
    });
    return wide ? "double" : "float";
}

}  // namespace

Scope scope_of(const UserCode& code, const State& state) {
    Scope scope;
    add_params(scope, code, state);
    add_field_facts(scope, code, state);
    for (const auto& [name, line] : code.names) {
        if (code.own_names.contains(name)) continue;
        if (name == "pi") add_constant(scope, "float", name, "3.14159265358979");
        if (name == "random" || name == "random_normal") {
            scope.lists["FUNCTION"].push_back(
                {{"NAME", name}, {"CALL", name == "random" ? "rn_uniform" : "rn_normal"}});
            scope.draws_random_numbers = true;
        }
        if (const MetricSpec* metric = metric_called(state.sketch, name)) {
            scope.lists["UNIFORM"].push_back(
                {{"TYPE", glsl_type(state.sketch, *metric)}, {"NAME", name}});
            scope.metrics.push_back(name);
        }
    }
    return scope;
}

Arguments Scope::arguments(State& state) const {
    Arguments arguments;
    for (const ParamSpec* param : params) {
        arguments.push_back({param->name, uniform_value(*param, state.params.at(param->name))});
    }
    for (const std::string& name : metrics) arguments.push_back({name, state.metric(name)});
    return arguments;
}

}  // namespace runnel
