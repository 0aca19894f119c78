#pragma once

#include "runnel/glsl/shader.hpp"
#include "runnel/sketch/binding/plan_inputs.hpp"

namespace runnel {

/// The kernel of a metric that follows from others.
struct FormulaShader {
    Shader shader{Stage::compute};
    /// The params and plain numbers that it takes as the uniforms rn_given0, rn_given1, ... The
    /// name `t` stands for the time of a fixed step.
    std::vector<Formula::Term> givens;
    /// The metrics that must be measured before it runs.
    std::vector<std::string> metrics;
};

FormulaShader generate_formula_shader(const PlanInputs& inputs, const MetricSpec& metric);

}  // namespace runnel
