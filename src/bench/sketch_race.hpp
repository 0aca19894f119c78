#pragma once

#include "bench/bench.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::bench {

/// The median time of one step, from runs of `steps` steps. The simulation moves on meanwhile.
double seconds_per_step(const Device& device, SketchRun& simulation, int64_t steps);

/// A built-in sketch as a benchmark.
struct SketchRace {
    std::string benchmark;
    /// The default is the built-in sketch that `benchmark` names.
    std::optional<Sketch> sketch;
    int64_t size;
    std::string unit;
    /// Every option except the back end.
    RunOptions options;
    /// Steps a new simulation, and gives its checked error.
    std::function<double(SketchRun&, const Row&)> check;
    /// Steps in one timed run.
    int64_t steps;
    /// The cells, pairs or atoms that one step works on.
    double items_per_step;
    /// The rate, in `unit`, that the device's measured ceiling stands for.
    std::optional<double> ceiling;
    /// The items a second that make 1 `unit`.
    double items_per_unit = 1e9;
    /// The items are the cells of a grid, so the row tells the memory that each takes.
    bool is_grid = false;
};

/// Turns rows in Gcells/s into the microseconds of a step of this many cells, for `report`.
std::function<void(const Row&)> as_step_time(int64_t cells, Report report);

/// Reports the chosen back end, or else all three. In a race of all three, one that refuses the
/// problem gives a skipped row, unless it is `auto`.
void race_backends(Device& device, const SketchRace& race, std::optional<Backend> chosen,
                   Report report);

}  // namespace runnel::bench
