#pragma once

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/frame_pattern.hpp"
#include "runnel/sketch/run/checkpoint_files.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::cli {

/// Saves a run's checkpoint when one is due. In a split run, `save` is collective.
class Checkpoints {
public:
    /// `--every` sets the interval, if nothing else uses it and `--checkpoint-every` is not given.
    Checkpoints(const RunRequest& request, SketchRun& simulation, CheckpointFiles& files,
                bool every_is_used);

    /// Steps until the next checkpoint; INT64_MAX if the interval is a time.
    int64_t steps_to_next() const;
    bool is_due() const;
    /// Throws if the state has blown up, and then leaves the last checkpoint as it is.
    void save();

private:
    std::optional<FramePattern> pattern_;
    SketchRun& simulation_;
    CheckpointFiles& files_;
    std::optional<int64_t> steps_;
    double seconds_;
    int64_t last_step_;
    Stopwatch since_last_;
};

}  // namespace runnel::cli
