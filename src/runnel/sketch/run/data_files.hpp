#pragma once

#include "runnel/sketch/run/sketch_run.hpp"

// Starting a run from the data files that its sketch names.

namespace runnel {

struct State;

/// Adds to `options.inputs` the data files of the fields that get their values nowhere else: not
/// from another input, nor from `resumed`, nor from the run `before` that this one continues.
/// Both may be null. Returns notes for the user.
std::vector<std::string> load_data_files(const Sketch& sketch, RunOptions& options,
                                         const Checkpoint* resumed, const State* before);

/// The chosen params without the sizes that the data files will set when a run starts again.
ParamValues without_sizes_from_files(const Sketch& sketch, ParamValues chosen);

}  // namespace runnel
