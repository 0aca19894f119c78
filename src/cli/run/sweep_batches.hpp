#pragma once

#include "cli/run/run_report.hpp"
#include "cli/sketch_start.hpp"

namespace runnel::cli {

/// Whether nothing is needed of an ensemble's members before their last step, so that each may run
/// at its own time.
bool has_untied_members(const RunRequest& request);

/// Collective. Each rank takes a batch of members whenever it is free, and runs it to the end.
Stepping run_in_batches(const RunRequest& request, Device& device, SketchRun& simulation,
                        PrintedLines& printed);

}  // namespace runnel::cli
