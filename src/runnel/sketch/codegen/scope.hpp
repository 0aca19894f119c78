#pragma once

#include "runnel/glsl/template.hpp"
#include "runnel/sketch/analysis/user_code.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// The params, metrics and helpers that one piece of user code names. Only those are declared, so
/// the code is free to use the other names for its own ends.
struct Scope {
    /// CONSTANT, UNIFORM and FUNCTION, for sketch/codegen/scope.glsl.
    Lists lists{{"CONSTANT", {}}, {"UNIFORM", {}}, {"FUNCTION", {}}};
    std::vector<const ParamSpec*> params;
    std::vector<std::string> metrics;
    bool draws_random_numbers = false;

    /// The uniforms' present values. Metrics are measured for it.
    Arguments arguments(State& state) const;
};

Scope scope_of(const UserCode& code, State& state);

}  // namespace runnel
