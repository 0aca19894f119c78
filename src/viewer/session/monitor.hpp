#pragma once

#include "viewer/session/player.hpp"
#include "viewer/ui/chart.hpp"

namespace runnel::viewer {

/// Adds a metric's point, in place of one for the same step. A long history is thinned out.
void add_to_history(Series& metric, const ChartPoint& point);

/// The history of one simulation's speed and metrics.
class Monitor {
public:
    /// Call it once a frame. Timers are only polled; metrics wait for the device, so they are taken
    /// a few times a second, and less often if they are slow.
    void update(Player& player);

    /// Milliseconds a step for each pass, over the last steps.
    const std::vector<Series>& pass_times() const { return pass_times_; }
    const std::vector<PassReport>& passes() const { return passes_; }
    /// Each metric over the whole run.
    const std::vector<Series>& metrics() const { return metrics_; }
    /// Measured by the wall clock, so it includes drawing.
    double steps_per_second() const { return steps_per_second_; }

private:
    void poll_timers(Player& player);
    void take_metrics(Player& player);
    /// Throws only when the run first blows up or passes its limits, so the user can play on.
    void report_instability(SketchRun& simulation, bool metrics_are_finite);

    int64_t starts_ = -1;
    std::vector<Series> pass_times_;
    std::vector<Series> metrics_;
    double steps_per_second_ = 0;

    /// The passes, step and time at the last poll of the timers.
    std::vector<PassReport> passes_;
    int64_t polled_step_ = 0;
    double polled_time_ = 0;

    int64_t measured_version_ = -1;
    double next_measuring_time_ = 0;
    bool unstable_ = false;
};

}  // namespace runnel::viewer
