#pragma once

#include "cli/console.hpp"
#include "runnel/sketch/plan/step_plan.hpp"

namespace runnel::cli {

/// The plan in the form that docs/plans.md describes.
Json describe_plan(const StepPlan& plan);
/// Prints the result of `describe_plan` as text.
void print_plan(const Json& plan);

}  // namespace runnel::cli
