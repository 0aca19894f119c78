#pragma once

#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

// What the color function of a `[view]` can see.

namespace runnel {

/// The names that the function's code uses and does not declare. The sketch must have one.
NameSet free_names_of(const ColorFunctionSpec& function);

/// A sketch with no passes or metrics, which has one member's grid and view, the viewed field, and
/// those that the function reads. Each param has its present value as its default. The time, and
/// each metric and live count that the color function names, is a param too.
Sketch color_scope_of(SketchRun& run, int64_t member);

}  // namespace runnel
