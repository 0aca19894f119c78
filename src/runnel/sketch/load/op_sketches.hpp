#pragma once

#include "runnel/registry/registry.hpp"
#include "runnel/sketch/model/sketch.hpp"

// Sketches that have an `[op]` table.

namespace runnel {

/// The folders of assets/ops.
std::vector<std::string> builtin_op_sketch_names();
/// Null if there is no such folder. Each is loaded once.
std::shared_ptr<const Sketch> builtin_op_sketch(const std::string& name);

/// The op's inputs, results, options and help, with nothing to run it.
Op declare_op(const Sketch& sketch);

}  // namespace runnel
