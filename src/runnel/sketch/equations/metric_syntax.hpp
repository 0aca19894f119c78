#pragma once

#include "runnel/sketch/equations/system.hpp"

namespace runnel {

/// Whether a metric must, or had better, be read as the expression of an equation.
enum class MetricSyntax { glsl, names_value, equation };

/// A metric is an equation's expression if it has anything of that language which GLSL lacks.
MetricSyntax syntax_of(const MetricSpec& metric, const EquationSystem& system);

}  // namespace runnel
