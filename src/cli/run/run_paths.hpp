#pragma once

#include "cli/commands.hpp"
#include "cli/output_claims.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::cli {

/// Whether `--out` appends a frame to this one file every `--every` steps.
bool is_history(const RunRequest& request, const std::string& file);

/// Refuses, before any work, the outputs of a run that could not be written, or that would replace
/// each other, a checkpoint or a file of the sketch. With `ranks` it is collective, and the claims
/// are rank 0's.
OutputClaims check_run_paths(const RunRequest& request, const SketchFiles& files,
                             const Sketch& sketch, int64_t first_step,
                             Communicator* ranks = nullptr);

}  // namespace runnel::cli
