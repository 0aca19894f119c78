#pragma once

#include "runnel/compute/uniform_value.hpp"
#include "runnel/glsl/template.hpp"
#include "runnel/sketch/analysis/user_code.hpp"
#include "runnel/sketch/binding/plan_inputs.hpp"

namespace runnel {

/// The params, metrics and helpers that one piece of user code names. Only those are declared, so
/// the code is free to use the other names for its own ends.
struct Scope {
    /// CONSTANT, UNIFORM and FUNCTION, for sketch/codegen/scope.glsl.
    Lists lists{{"CONSTANT", {}}, {"UNIFORM", {}}, {"FUNCTION", {}}};
    /// The params and metrics that are uniforms.
    std::vector<const ParamSpec*> params;
    std::vector<std::string> metrics;
    /// The params and metrics that the code uses as floats, each with the place that does.
    std::map<std::string, std::string> float_params;
    std::map<std::string, std::string> float_metrics;
    bool draws_random_numbers = false;
};

Scope scope_of(const UserCode& code, const PlanInputs& inputs);
UniformValue uniform_value(const ParamSpec& param, double value);

}  // namespace runnel
