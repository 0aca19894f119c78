#pragma once

#include "runnel/compute/uniform_value.hpp"
#include "runnel/glsl/template.hpp"
#include "runnel/sketch/analysis/user_code.hpp"
#include "runnel/sketch/binding/plan_inputs.hpp"

namespace runnel {

/// The params, metrics and helpers that one piece of user code names. Only those are declared, so
/// the code is free to use the other names for its own ends.
struct Scope {
    /// For sketch/codegen/scope.glsl.
    Lists lists{{"CONSTANT", {}}, {"UNIFORM", {}}, {"LOOKUP", {}}, {"TIME", {}}, {"FUNCTION", {}}};
    /// The params that are uniforms.
    std::vector<const ParamSpec*> params;
    /// What comes before a param's name in that of its uniform.
    std::string uniform_prefix;
    /// The metrics that are measured before each run.
    std::vector<std::string> metrics;
    /// The code reads an adaptive `dt`, which is measured once for a whole step.
    bool reads_adaptive_dt = false;
    /// The kernel has uniforms for the members of a Timeline.
    bool takes_timeline = false;
    /// The kernel reads the table of numbers.
    bool reads_numbers = false;
    /// Where that table has the seed, if it differs between members.
    std::optional<int> seed_slot;
    /// The members of an ensemble that the kernel's launches share.
    int64_t members = 1;
    /// The params and metrics that the code uses as floats, each with the place that does.
    std::map<std::string, std::string> float_params;
    std::map<std::string, std::string> float_metrics;
    bool draws_random_numbers = false;
};

Scope scope_of(const UserCode& code, const PlanInputs& inputs);
/// For a Shadertoy pass, which sees only the params of the uniforms that it declares.
Scope shadertoy_scope_of(const UserCode& code, const PlanInputs& inputs);
UniformValue uniform_value(const ParamSpec& param, double value);
/// The same from all the params' values, as a vector needs.
UniformValue uniform_value(const ParamSpec& param, const ParamValues& params);

}  // namespace runnel
