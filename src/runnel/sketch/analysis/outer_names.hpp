#pragma once

#include "runnel/glsl/symbols.hpp"
#include "runnel/sketch/analysis/user_code.hpp"

namespace runnel {

/// A pass computes in doubles if it changes a double field, and a metric if it reads one.
bool computes_in_doubles(const UserCode& code, const Sketch& sketch, const CodeRules& rules);

/// The types of what sketch/codegen/scope.glsl declares for this code. The arguments must outlive
/// the result.
OuterNames outer_names(const UserCode& code, const Sketch& sketch, const CodeRules& rules);

}  // namespace runnel
