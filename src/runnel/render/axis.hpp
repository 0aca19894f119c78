#pragma once

#include <string>
#include <vector>

namespace runnel {

struct Tick {
    double value;
    std::string label;
};

/// The values along one side of a chart or color bar.
struct Axis {
    double low = 0;
    double high = 1;
    bool log_scale = false;

    /// A value's position along the axis, from 0 at `low` to 1 at `high`.
    float place_of(double value) const;
    /// About `max_ticks` round values between the ends, with enough digits to tell them apart.
    std::vector<Tick> ticks(int max_ticks) const;
};

}  // namespace runnel
