#pragma once

#include <array>
#include <optional>

#include "runnel/compute/device.hpp"

namespace runnel {

/// As in NumPy, a bin holds its lower edge, and the last one its upper edge too. Values outside the
/// edges, and NaNs, are not counted.
struct Histogram {
    /// The number of values in each bin, as int32.
    Array counts;
    Array edges;
};

/// Without a range, the bins span the min to the max of the values, which must be finite.
Histogram histogram(Device& device, const Array& values, int64_t bins = 10,
                    std::optional<std::array<double, 2>> range = {});
Histogram histogram(Device& device, const Array& values, const Array& edges);

/// How often each integer from 0 to `bins` - 1 occurs, as int32. Other values are not counted.
Array bincount(Device& device, const Array& values, int64_t bins);

}  // namespace runnel
