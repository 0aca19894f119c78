#pragma once

#include "runnel/sketch/passes/planned_kernel.hpp"
#include "runnel/sketch/plan/step_plan.hpp"

namespace runnel {

/// Reduces one metric's expression over its grid, in float64 and in a fixed order.
class Reducer {
public:
    Reducer(State& state, MetricPlan plan);
    Reducer(const Reducer&) = delete;
    Reducer& operator=(const Reducer&) = delete;

    /// The value for each member, which waits for the device. With no cells, a sum is 0 and the
    /// others are NaN.
    std::vector<double> measure();
    /// Leaves those values in this slot of the table of numbers, and does not wait.
    void measure_into(int slot);

private:
    void reduce();
    /// The partial results of all the ranks, in order, which waits for the device.
    HostArray all_partials();

    State& state_;
    MetricPlan plan_;
    PlannedKernel kernel_;
    Array partials_;
    std::optional<RemoteCells> remote_;
};

}  // namespace runnel
