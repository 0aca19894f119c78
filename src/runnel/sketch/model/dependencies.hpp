#pragma once

#include <span>

#include "runnel/sketch/model/sketch.hpp"

// What depends on what in a sketch, whatever its params' values.

namespace runnel {

using NameSet = std::set<std::string>;

/// Visits the passes of every phase, groups included.
void visit_all_passes(const Sketch& sketch, const std::function<void(const PassSpec&)>& visit);
/// The passes in order, with each group replaced by its members.
std::vector<const PassSpec*> leaf_passes(const std::vector<PassSpec>& passes);
NameSet fields_written_by(const std::vector<PassSpec>& passes);

/// The field that a user names. It refuses scratch fields, and its message lists none.
const FieldSpec& require_visible_field(const Sketch& sketch, const std::string& name);
/// The same for a field that is to be given values, which an equation's `value` cannot be.
const FieldSpec& require_settable_field(const Sketch& sketch, const std::string& name);

/// The params that GLSL sees as constants: those so marked, and those that shapes and radii name.
NameSet constant_params(const Sketch& sketch);
/// The params whose change needs a new plan: the constant ones, and those that repeats and
/// storage name.
NameSet structural_params(const Sketch& sketch);
/// The names, and the params that their formulas read, directly or through others.
NameSet with_source_params(const Sketch& sketch, NameSet names);

/// The metric of this name, or the components of a vector metric; empty if there is neither.
std::span<const MetricSpec> metrics_named(const Sketch& sketch, const std::string& name);

/// The metric that `name` stands for in code, where a field or param of that name comes first. A
/// vector gives its first component.
const MetricSpec* metric_called(const Sketch& sketch, const std::string& name);
/// The fields that a metric reads, directly or through others. Refuses one that reads itself.
NameSet fields_behind(const Sketch& sketch, const MetricSpec& metric);
/// The metric reads a field of doubles.
bool is_double_metric(const Sketch& sketch, const MetricSpec& metric);

}  // namespace runnel
