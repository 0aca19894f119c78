#pragma once

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::cli {

struct Stepping {
    int64_t steps = 0;
    double seconds = 0;
    bool was_interrupted = false;
    /// The condition of `--until` holds.
    bool reached = false;
};

/// What `--json` prints. It is collective, and the same on every rank.
Json report_of(const RunRequest& request, const SharedOptions& shared, const Device& device,
               SketchRun& simulation, const Stepping& stepping);
void print_summary(const Json& report);

/// Collective. Prints what there is to tell of the devices and the run, once whichever ranks know
/// it. Returns the run's notes.
std::vector<std::string> print_first_notes(const Device& device, const SketchRun& simulation,
                                           Communicator* ranks);
/// Collective. Prints the run's notes that are not among `first`.
void print_later_notes(std::vector<std::string> first, const SketchRun& simulation,
                       Communicator* ranks);

}  // namespace runnel::cli
