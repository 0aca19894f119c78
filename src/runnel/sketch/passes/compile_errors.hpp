#pragma once

#include "runnel/sketch/plan/step_plan.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// Throws `first` with the errors of the sketch's other passes and metrics, so that a user sees
/// them all at once. It compiles them into `state`, which is then of no further use.
[[noreturn]] void throw_all_compile_errors(State& state, const PlanInputs& inputs,
                                           const ShaderError& first);

}  // namespace runnel
