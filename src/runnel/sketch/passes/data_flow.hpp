#pragma once

#include "runnel/sketch/plan/step_plan.hpp"

namespace runnel {

/// The fields whose old values a pass uses, itself or through metrics, and those that it changes.
NameSet fields_read_by(const Sketch& sketch, const PassPlan& pass);
NameSet fields_changed_by(const PassPlan& pass);

/// The nodes of the step that only draw, such as a shader's Image pass: they carry nothing from one
/// step to the next, and what they read is still there when the step ends. Running them again
/// leaves the later steps as they would have been.
std::vector<PlanNode> drawing_nodes(const Sketch& sketch, const PhasePlan& step);

}  // namespace runnel
