#pragma once

#include "runnel/sketch/codegen/slab_launcher.hpp"

namespace runnel {

/// Reduces one metric's expression over its grid, in float64 and in a fixed order.
class Reducer {
public:
    Reducer(State& state, const MetricSpec& metric, uint32_t stream);
    Reducer(const Reducer&) = delete;
    Reducer& operator=(const Reducer&) = delete;

    /// Waits for the device. With no cells, a sum is 0 and the others are NaN.
    double measure();

private:
    State& state_;
    Reduction reduction_;
    BoundPass routine_;
    /// The partial results that the launches so far have filled.
    int64_t filled_ = 0;
    SlabLauncher kernel_;
    Array partials_;
};

}  // namespace runnel
