#include "runnel/sketch/binding/scope.hpp"

#include <algorithm>

#include "runnel/core/life_rule.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/shadertoy/uniform_param.hpp"

namespace runnel {
namespace {

std::string glsl_literal(const std::string& type, const UniformValue& value) {
    const auto* first = value.components.begin();
    return format_text("{}({:.17e}lf)", type, fmt::join(first, first + value.count, "lf, "));
}

void add_constant(Scope& scope, const std::string& type, const std::string& name,
                  const std::string& value) {
    scope.lists["CONSTANT"].push_back({{"TYPE", type}, {"NAME", name}, {"VALUE", value}});
}

/// Declares a name that takes its value from this slot of the table of numbers, or else from a
/// uniform.
void add_variable(Scope& scope, const std::string& type, const std::string& name,
                  std::optional<int> slot) {
    Slots entry{{"TYPE", type}, {"NAME", name}};
    if (slot) entry["VALUE"] = glsl_lookup(type, *slot);
    scope.lists[slot ? "LOOKUP" : "UNIFORM"].push_back(std::move(entry));
    scope.reads_numbers |= slot.has_value();
}

/// Where the code uses a name, in the words of `require_float`.
std::string use_of(const std::string& name, const UserCode& code) {
    const Origin& origin = code.names.at(name).origin;
    return format_text("{}:{} uses it", origin.file, origin.line);
}

void add_params(Scope& scope, const UserCode& code, const PlanInputs& inputs) {
    const NameSet constants = constant_params(inputs.sketch);
    const NumberSlots slots = inputs.number_slots();
    for (const ParamSpec& param : inputs.sketch.params) {
        for (size_t index = 0; index < param.choices.size(); ++index) {
            const std::string name = choice_constant(param, param.choices[index]);
            if (code.names.contains(name)) add_constant(scope, "int", name, std::to_string(index));
        }
        if (!code.names.contains(param.name)) continue;
        const std::string type = glsl_type_of(param, code.in_doubles);
        const std::vector<std::string> numbers =
            param.is_vector() ? param.components : std::vector{param.name};
        const bool as_float = (param.type == OptionType::real && !code.in_doubles) ||
                              code.math.rounded_names.contains(param.name);
        if (as_float && !code.own_names.contains(param.name)) {
            const std::string use = use_of(param.name, code);
            for (const std::string& name : numbers) {
                require_float(name, inputs.params.at(name), use);
                scope.float_params.emplace(name, use);
            }
        }
        if (std::ranges::all_of(numbers,
                                [&](const auto& name) { return constants.contains(name); })) {
            add_constant(scope, type, param.name,
                         glsl_literal(type, uniform_value(param, inputs.params)));
        } else {
            const std::optional<int> slot = slots.of_param(param.name);
            add_variable(scope, type, param.name, slot);
            if (!slot) scope.params.push_back(&param);
        }
    }
}

/// With a fixed step, each cell works `t` out from its step, so that a kernel can fuse steps.
void add_fixed_time(Scope& scope, const std::string& type, std::optional<int> slot) {
    const auto slot_after = [&](int offset) { return slot ? std::optional(*slot + offset) : slot; };
    add_variable(scope, type, "rn_time_origin", slot);
    add_variable(scope, "int", "rn_origin_step", slot_after(1));
    add_variable(scope, type, "rn_time_step", slot_after(2));
    scope.lists["TIME"].push_back({{"TYPE", type}});
    scope.takes_timeline = !slot;
}

void add_metric(Scope& scope, const std::string& name, const UserCode& code,
                const PlanInputs& inputs) {
    const Sketch& sketch = inputs.sketch;
    const std::span<const MetricSpec> numbers = metrics_named(sketch, name);
    const MetricSpec& first = numbers.front();
    const bool wide = code.in_doubles || is_double_metric(sketch, first);
    const std::string type = numbers.size() > 1
                                 ? format_text("{}vec{}", wide ? "d" : "", numbers.size())
                             : wide ? "double"
                                    : "float";
    if (first.is_time && !sketch.has_adaptive_step())
        return add_fixed_time(scope, type, inputs.number_slots().of_timeline());
    add_variable(scope, type, name, inputs.number_slots().of_metric(first.name));
    if (first.is_time) return;
    const bool is_step = sketch.has_adaptive_step() && name == "dt";
    scope.reads_adaptive_dt |= is_step;
    for (const MetricSpec& number : numbers) {
        if (!is_step) scope.metrics.push_back(number.name);
        if (!wide || code.math.rounded_names.contains(name))
            scope.float_metrics.emplace(number.name, use_of(name, code));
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
        if (metric_called(inputs.sketch, name) != nullptr) add_metric(scope, name, code, inputs);
    }
    scope.reads_numbers |= inputs.variation.is_ensemble;
    scope.seed_slot = inputs.number_slots().of_seed();
    scope.members = inputs.variation.members;
    return scope;
}

Scope shadertoy_scope_of(const UserCode& code, const PlanInputs& inputs) {
    Scope scope{.uniform_prefix = param_uniform_prefix};
    for (const ParamSpec& param : inputs.sketch.params) {
        const std::string uniform = scope.uniform_prefix + param.name;
        if (!code.names.contains(uniform)) continue;
        scope.params.push_back(&param);
        if (param.type != OptionType::real) continue;
        for (const std::string& name :
             param.is_vector() ? param.components : std::vector{param.name}) {
            require_float(name, inputs.params.at(name), use_of(uniform, code));
            scope.float_params.emplace(name, use_of(uniform, code));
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

UniformValue uniform_value(const ParamSpec& param, const ParamValues& params) {
    if (!param.is_vector()) return uniform_value(param, params.at(param.name));
    UniformValue vector = uniform_value(param, 0.0);
    vector.count = static_cast<int>(param.components.size());
    std::ranges::copy(numbers_of(param, params), vector.components.begin());
    return vector;
}

}  // namespace runnel
