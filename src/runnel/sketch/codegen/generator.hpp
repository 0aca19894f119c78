#pragma once

#include "runnel/sketch/codegen/checked_shader.hpp"
#include "runnel/sketch/codegen/generated_shader.hpp"
#include "runnel/sketch/plan/step_plan.hpp"

namespace runnel {

/// The GLSL of one kernel of a plan: the engine's templates, then the user's code. It needs no
/// device.
Shader generate_shader(const BoundPass& pass, const KernelPlan& kernel);
/// The same for a pass that is being debugged, with checks in the user's code.
CheckedShader generate_checked_shader(const BoundPass& pass, const KernelPlan& kernel,
                                      Checks checks);

/// Every kernel that a run of this plan could compile, the brush's too, as the driver would get it.
std::vector<GeneratedShader> generate_all_shaders(const PlanInputs& inputs, const StepPlan& plan);

/// Puts the names that the user wrote back into a compiler's message about such a shader.
std::string in_users_words(std::string message, const Sketch& sketch, const BoundPass& pass);

}  // namespace runnel
