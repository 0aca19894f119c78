#pragma once

#include "cli/console.hpp"
#include "cli/sketch_start.hpp"

namespace runnel::cli {

/// A multiple of the usual fusion depths, so that a call of this many steps has no slow remainder.
constexpr int64_t fused_batch = 48;

/// Advances a simulation in batches, timing the steps alone and showing progress.
class Stepper {
public:
    Stepper(SketchRun& simulation, int64_t total_steps, PrintedLines& printed);

    /// Takes up to `max_steps` steps, for a fraction of a second, and waits for them.
    void advance(int64_t max_steps);
    /// The steps taken since this was constructed.
    int64_t steps() const { return simulation_.step_index() - first_step_; }
    double seconds() const { return seconds_; }
    /// The progress bar shows `status` in place of the time left, for a run that may stop early.
    void set_status(std::string status) { status_ = std::move(status); }

private:
    void show_progress();

    SketchRun& simulation_;
    int64_t first_step_;
    int64_t total_steps_;
    PrintedLines& printed_;
    int64_t batch_unit_;
    int64_t batch_;
    double seconds_ = 0;
    std::string status_;
    Stopwatch elapsed_;
    ProgressBar progress_;
};

}  // namespace runnel::cli
