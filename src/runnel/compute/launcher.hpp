#pragma once

#include "runnel/compute/engine.hpp"

// Runs work as a series of launches, and submits them often enough for the watchdog. The budget is
// in launch_budget.hpp.

namespace runnel {

/// Calls `launch` for each of `ranges`: IndexRanges, or anything else with a `count` of units.
template <typename Ranges, typename Launch>
void run_launches(Engine& engine, const Ranges& ranges, const Cost& unit, const Launch& launch) {
    for (const auto& range : ranges) {
        launch(range);
        engine.pace(unit * range.count);
    }
}

/// Cuts `whole` into ranges that fit the budget, and calls `launch` for each.
template <typename Launch>
void launch_in_ranges(Engine& engine, IndexRange whole, const Cost& unit, const Launch& launch) {
    const int64_t max_units = max_units_per_launch(engine.capabilities(), unit);
    if (whole.count > 0 && whole.count <= max_units)
        return run_launches(engine, std::array{whole}, unit, launch);
    run_launches(engine, split_evenly(whole, max_units), unit, launch);
}

/// Runs a fragment kernel on some rows of a frame of `extent`. The frame is that of the packed
/// `targets`; if there are none, the kernel stores its own results.
inline void draw_rows(const Kernel& kernel, const std::vector<Array>& targets,
                      std::array<int, 2> extent, const Arguments& arguments, IndexRange rows) {
    const auto first = static_cast<int>(rows.first);
    const auto count = static_cast<int>(rows.count);
    targets.empty() ? kernel.rasterize(extent[0], extent[1], arguments, first, count)
                    : kernel.draw(targets, arguments, first, count);
}

/// Draws the whole frame, in bands of rows that fit the budget.
inline void draw_in_bands(Engine& engine, const Kernel& kernel, const std::vector<Array>& targets,
                          std::array<int, 2> extent, const Arguments& arguments,
                          const Cost& fragment) {
    launch_in_ranges(engine, {0, extent[1]}, fragment * extent[0],
                     [&](IndexRange band) { draw_rows(kernel, targets, extent, arguments, band); });
}

}  // namespace runnel
