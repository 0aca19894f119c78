#include "viewer/session/monitor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace runnel::viewer {
namespace {

constexpr double poll_seconds = 0.25;
constexpr size_t kept_timings = 120;
constexpr size_t kept_metrics = 400;
constexpr double metric_seconds = 0.1;
/// The wait after measuring is this multiple of its time, so metrics take at most a tenth.
constexpr double metric_rest = 9;

/// Drops the point between the two that lie closest, so that the history stays evenly spread.
void thin_out(std::vector<ChartPoint>& points) {
    if (points.size() <= kept_metrics) return;
    const auto gap = [&](size_t at) { return points[at + 1].x - points[at - 1].x; };
    size_t densest = 1;
    for (size_t at = 2; at + 1 < points.size(); ++at) {
        if (gap(at) < gap(densest)) densest = at;
    }
    points.erase(points.begin() + static_cast<std::ptrdiff_t>(densest));
}

}  // namespace

void add_to_history(Series& metric, const ChartPoint& point) {
    if (!metric.points.empty() && metric.points.back().x == point.x) metric.points.pop_back();
    metric.points.push_back(point);
    thin_out(metric.points);
}

void Monitor::update(Player& player) {
    if (starts_ != player.starts()) {
        *this = {};
        starts_ = player.starts();
        passes_ = player.simulation().passes();
        polled_step_ = player.simulation().step_index();
        polled_time_ = now();
        for (const PassReport& pass : passes_) pass_times_.push_back({pass.name});
        for (const MetricSpec& metric : player.sketch().metrics) metrics_.push_back({metric.name});
    }
    take_metrics(player);
    poll_timers(player);
}

void Monitor::poll_timers(Player& player) {
    const double time = now();
    if (player.playing && time - polled_time_ < poll_seconds) return;
    const std::vector<PassReport> passes = player.simulation().passes();
    const int64_t step = player.simulation().step_index();
    const auto steps = static_cast<double>(step - polled_step_);
    for (size_t index = 0; index < passes.size() && steps > 0; ++index) {
        // Timers start again at 0 when their passes are rebuilt.
        const double seconds = passes[index].seconds - passes_[index].seconds;
        if (seconds <= 0) continue;
        std::vector<ChartPoint>& points = pass_times_[index].points;
        points.push_back({static_cast<double>(step), 1000 * seconds / steps});
        if (points.size() > kept_timings) points.erase(points.begin());
    }
    steps_per_second_ = player.playing ? steps / (time - polled_time_) : 0;
    passes_ = passes;
    polled_step_ = step;
    polled_time_ = time;
}

void Monitor::take_metrics(Player& player) {
    if (measured_version_ == player.version() || (player.playing && now() < next_measuring_time_))
        return;
    const bool compiles = measured_version_ < 0;
    measured_version_ = player.version();
    SketchRun& simulation = player.simulation();
    // This also throws if a pass has read beyond its radius.
    simulation.finish();
    const double began = now();
    const auto step = static_cast<double>(simulation.step_index());
    bool finite = true;
    for (Series& metric : metrics_) {
        add_to_history(metric, {step, simulation.metric(metric.name)});
        finite &= std::isfinite(metric.points.back().y);
    }
    next_measuring_time_ =
        now() + std::max(metric_seconds, compiles ? 0 : metric_rest * (now() - began));
    if (simulation.step_index() > player.first_step()) report_instability(simulation, finite);
}

void Monitor::report_instability(SketchRun& simulation, bool metrics_are_finite) {
    try {
        if (!metrics_are_finite) simulation.require_finite();
        simulation.require_within_limits();
        unstable_ = false;
    } catch (const RunError&) {
        if (!std::exchange(unstable_, true)) throw;
    }
}

}  // namespace runnel::viewer
