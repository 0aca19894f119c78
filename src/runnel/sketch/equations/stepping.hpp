#pragma once

#include "runnel/sketch/equations/system.hpp"

namespace runnel {

enum class TimeMethod { euler, ssp_rk3, rk4 };

/// In the order of TimeMethod.
const std::vector<std::string>& time_method_names();

/// `dt`, in a sketch that has `[time]`.
Term time_step(const Sketch& sketch);

/// The passes that take every equation with a rate or noise through one step. Their scratch fields
/// are added to the sketch.
std::vector<PassSpec> stepping_passes(EquationSystem& system, TimeMethod method);

}  // namespace runnel
