#pragma once

#include "cli/console.hpp"
#include "cli/sketch_start.hpp"

namespace runnel::cli {

/// A multiple of the usual fusion depths, so that a call of this many steps has no slow remainder.
constexpr int64_t fused_batch = 48;

/// Advances a simulation in batches, timing the steps alone and showing progress. All ranks of a
/// split run take the same batches, by the slowest one's clock.
class Stepper {
public:
    Stepper(SketchRun& simulation, int64_t total_steps, PrintedLines& printed);

    /// Takes up to `max_steps` steps, for a fraction of a second, and waits for them.
    void advance(int64_t max_steps);
    /// The steps taken since this was constructed.
    int64_t steps() const { return simulation_.step_index() - first_step_; }
    double seconds() const { return seconds_; }
    /// Whether a signal had reached any rank by the end of the last batch.
    bool was_interrupted() const { return was_interrupted_; }
    /// The progress bar shows `status` in place of the time left, for a run that may stop early.
    void set_status(std::string status) { status_ = std::move(status); }

private:
    /// Collective. Notes a signal on any rank, and returns the longest time that the batch took.
    double agree_on_batch(double own_seconds);
    void show_progress();

    SketchRun& simulation_;
    int64_t first_step_;
    int64_t total_steps_;
    PrintedLines& printed_;
    int64_t batch_unit_;
    int64_t batch_;
    double seconds_ = 0;
    bool was_interrupted_ = false;
    std::string status_;
    Stopwatch elapsed_;
    ProgressBar progress_;
};

}  // namespace runnel::cli
