#pragma once

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/frame_pattern.hpp"
#include "runnel/sketch/run/checkpoint_files.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::cli {

/// Saves a run's checkpoint when one is due.
class Checkpoints {
public:
    /// With no other use for `--every`, that is the interval.
    Checkpoints(const RunRequest& request, SketchRun& simulation, CheckpointFiles& files,
                bool every_is_used);

    /// The steps from here to the next that is due by their number.
    int64_t steps_to_next() const;
    bool is_due() const;
    /// A state that has blown up is an error, and leaves the last checkpoint as it is.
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
