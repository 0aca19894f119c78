#pragma once

#include <optional>

#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::viewer {

/// Whether the sketch has a time of its own: a shader's, or that of `[time]`.
bool has_clock(const Sketch& sketch);
/// The time of the state at that step. An adaptive step knows only the last one that was measured.
double time_at_step(const SketchRun& simulation, int64_t step);
/// The step whose state is closest to that time, if the steps keep their present length.
int64_t step_at_time(SketchRun& simulation, double time);

/// Counts the steps that keep a sketch's time up with the wall clock.
class RealTime {
public:
    /// The steps that are due now. Those that the caller does not take are forgotten.
    int64_t steps_due(SketchRun& simulation, double speed);
    /// Call this in a frame that does not play.
    void stop() { last_time_.reset(); }

private:
    std::optional<double> last_time_;
    /// The fraction of a step that is still owed; negative if steps are ahead.
    double owed_ = 0;
};

}  // namespace runnel::viewer
