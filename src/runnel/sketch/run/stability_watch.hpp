#pragma once

#include <chrono>

#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel {

/// Stops a run soon after it blows up or breaks a `[[require]]`, not at its end.
class StabilityWatch {
public:
    explicit StabilityWatch(SketchRun& simulation);

    /// Throws as `SketchRun::require_stable` does. A start that has infinities, as a map of
    /// distances may, passes while the steps have made them fewer.
    void check();
    /// Calls `check`, but only so often that checks take 0.5% of the run's time. On a split run, it
    /// is collective.
    void check_if_due();

private:
    using Clock = std::chrono::steady_clock;

    SketchRun& simulation_;
    int64_t checked_step_;
    /// The cells that were NaN or infinite at the start; 0 once a check has found none.
    int64_t non_finite_at_start_;
    Clock::time_point next_check_;
};

}  // namespace runnel
