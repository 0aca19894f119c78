#pragma once

#include "runnel/io/arrays/array_output.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel {

/// Where the field's values lie: on a grid, or at particles. The run must outlive the result.
ArrayGeometry geometry_of(SketchRun& run, const std::string& field);

}  // namespace runnel
