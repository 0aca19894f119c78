#pragma once

#include "viewer/session/player.hpp"
#include "viewer/ui/chart.hpp"

namespace runnel::viewer {

/// Adds a metric's point, in place of any from its step on. A long history is thinned out.
void add_to_history(Series& metric, const ChartPoint& point);

/// The history of one simulation's speed and metrics.
class Monitor {
public:
    /// Call it once a frame. Timers are only polled; metrics wait for the device, so they are taken
    /// a few times a second, and less often if they are slow.
    void update(Player& player);

    /// Milliseconds a step for each pass, over the last steps.
    const std::vector<Series>& pass_times() const { return pass_times_; }
    /// A pass's milliseconds a step over the last second or so, since the last rebuild.
    std::optional<double> recent_time(size_t pass) const;
    /// The same before the last change of code, back end or debugging, for the pass of that name.
    std::optional<double> time_before_rebuild(const std::string& pass) const;
    /// The steps in `pass_times` at which the simulation was rebuilt.
    const std::vector<double>& rebuilds() const { return rebuilds_; }
    const std::vector<PassReport>& passes() const { return passes_; }
    /// Each metric over the whole run.
    const std::vector<Series>& metrics() const { return metrics_; }
    /// Measured by the wall clock, so it includes drawing.
    double steps_per_second() const { return steps_per_second_; }

private:
    /// Keeps the lines of the passes and metrics that are still there.
    void follow_rebuild(Player& player);
    void forget_after(int64_t step);
    void poll_timers(Player& player);
    void take_metrics(Player& player);
    /// Throws only when the run first blows up or passes its limits, so the user can play on.
    void report_instability(SketchRun& simulation, bool metrics_are_finite);

    int64_t starts_ = -1;
    /// The sketch's digest, the back end, and whether it is debugged.
    std::tuple<uint64_t, Backend, bool> build_;
    std::vector<Series> pass_times_;
    std::map<std::string, double> times_before_;
    std::vector<double> rebuilds_;
    std::vector<Series> metrics_;
    double steps_per_second_ = 0;

    /// The passes, step and time at the last poll of the timers.
    std::vector<PassReport> passes_;
    int64_t polled_step_ = 0;
    int64_t polled_steps_taken_ = 0;
    int64_t polls_since_rebuild_ = 0;
    double polled_time_ = 0;

    int64_t measured_version_ = -1;
    double next_measuring_time_ = 0;
    double next_search_time_ = 0;
    bool unstable_ = false;
};

}  // namespace runnel::viewer
