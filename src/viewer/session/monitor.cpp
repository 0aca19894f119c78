#include "viewer/session/monitor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/core/named.hpp"

namespace runnel::viewer {
namespace {

constexpr double poll_seconds = 0.25;
constexpr size_t kept_timings = 120;
/// A pass's recent time is the median of so many polls.
constexpr size_t recent_timings = 5;
constexpr size_t kept_metrics = 400;
constexpr double metric_seconds = 0.1;
constexpr double search_seconds = 1;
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

/// A line for each name, with the points of the old line of that name.
std::vector<Series> lines_named(const std::vector<std::string>& names, std::vector<Series>& old) {
    std::vector<Series> lines;
    for (const std::string& name : names) {
        Series* before = find_named(old, name);
        // Passes may share a name, and then follow each other in the same order.
        lines.push_back(before != nullptr ? std::exchange(*before, {}) : Series{name});
    }
    return lines;
}

}  // namespace

void add_to_history(Series& metric, const ChartPoint& point) {
    while (!metric.points.empty() && metric.points.back().x >= point.x) metric.points.pop_back();
    metric.points.push_back(point);
    thin_out(metric.points);
}

void Monitor::update(Player& player) {
    if (starts_ != player.starts()) follow_rebuild(player);
    if (player.simulation().step_index() < polled_step_)
        forget_after(player.simulation().step_index());
    // A part of a step has no metrics of its own.
    if (player.turns().empty()) take_metrics(player);
    poll_timers(player);
}

void Monitor::follow_rebuild(Player& player) {
    // A Reset has the same kernels, so there is nothing to compare.
    const std::tuple build{player.sketch().digest, player.launch().backend, player.launch().debug};
    const bool is_other_build = std::exchange(build_, build) != build;
    for (size_t index = 0; index < passes_.size() && is_other_build; ++index) {
        if (const auto time = recent_time(index)) times_before_[passes_[index].name] = *time;
    }
    starts_ = player.starts();
    polled_steps_taken_ = player.steps_taken();
    passes_ = player.simulation().passes();
    pass_times_ = lines_named(names_of(passes_), pass_times_);
    metrics_ = lines_named(names_of(player.sketch().metrics), metrics_);
    forget_after(player.simulation().step_index());
    if (polled_step_ == player.first_step()) {
        for (Series& metric : metrics_) metric.points.clear();
    } else {
        rebuilds_.push_back(static_cast<double>(polled_step_));
    }
    polled_time_ = now();
    polls_since_rebuild_ = 0;
    measured_version_ = -1;
    next_measuring_time_ = 0;
    unstable_ = false;
}

void Monitor::forget_after(int64_t step) {
    const auto is_later = [step](double x) { return x > static_cast<double>(step); };
    for (std::vector<Series>* lines : {&pass_times_, &metrics_}) {
        for (Series& line : *lines)
            std::erase_if(line.points, [&](const ChartPoint& point) { return is_later(point.x); });
    }
    std::erase_if(rebuilds_, is_later);
    polled_step_ = step;
}

std::optional<double> Monitor::recent_time(size_t pass) const {
    const std::vector<ChartPoint>& points = pass_times_.at(pass).points;
    std::vector<double> times;
    for (size_t at = points.size() - std::min(points.size(), recent_timings); at < points.size();
         ++at) {
        if (rebuilds_.empty() || points[at].x > rebuilds_.back()) times.push_back(points[at].y);
    }
    if (times.empty()) return std::nullopt;
    std::ranges::sort(times);
    return times[(times.size() - 1) / 2];
}

std::optional<double> Monitor::time_before_rebuild(const std::string& pass) const {
    return times_before_.contains(pass) ? std::optional(times_before_.at(pass)) : std::nullopt;
}

void Monitor::poll_timers(Player& player) {
    const double time = now();
    if (player.playing && time - polled_time_ < poll_seconds) return;
    const std::vector<PassReport> passes = player.simulation().passes();
    const int64_t step = player.simulation().step_index();
    // Real time and seeking may skip steps, and those take no time.
    const auto steps = static_cast<double>(player.steps_taken() - polled_steps_taken_);
    for (size_t index = 0; index < passes.size() && steps > 0; ++index) {
        // Timers start again at 0 when their passes are rebuilt.
        const double seconds = passes[index].seconds - passes_[index].seconds;
        if (seconds <= 0) continue;
        std::vector<ChartPoint>& points = pass_times_[index].points;
        points.push_back({static_cast<double>(step), 1000 * seconds / steps});
        // The first steps of a build also finish compiling and allocate, and would dwarf the rest.
        const bool follows_first = points.size() >= 2 && polls_since_rebuild_ == 1;
        if (follows_first && points[points.size() - 2].y > 2 * points.back().y)
            points.erase(points.end() - 2);
        if (points.size() > kept_timings) points.erase(points.begin());
    }
    if (steps > 0) ++polls_since_rebuild_;
    steps_per_second_ = player.playing ? steps / (time - polled_time_) : 0;
    passes_ = passes;
    polled_step_ = step;
    polled_steps_taken_ = player.steps_taken();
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
        // Metrics need not cover every field, so now and then the fields are searched anyway.
        if (!metrics_are_finite || unstable_ || now() >= next_search_time_) {
            const double began = now();
            simulation.require_finite();
            next_search_time_ = now() + std::max(search_seconds, metric_rest * (now() - began));
        }
        simulation.require_within_limits();
        unstable_ = false;
    } catch (const RunError&) {
        if (!std::exchange(unstable_, true)) throw;
    }
}

}  // namespace runnel::viewer
