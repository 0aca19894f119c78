#pragma once

#include <string_view>

#include "bench/bench.hpp"
#include "runnel/core/host_array.hpp"

// What every benchmark needs to pose its problem and to check the answer.

namespace runnel::bench {

/// The size that was asked for, or else the default for this kind of device.
int64_t choose_size(const Device& device, const Settings& settings, int64_t on_gpu,
                    int64_t in_software);

/// For work that has no fragment form: if that back end was asked for, reports the row as skipped
/// and returns true.
bool skips(const Settings& settings, Row row, Report report);

/// Element `index` of a fixed sequence of values between -1 and 1.
float noise(int64_t index, uint32_t seed);
/// An array of `noise`. A shape that the device cannot hold is refused before any work.
HostArray noise_array(const Device& device, const Shape& shape, uint32_t seed);

/// At most `max_count` evenly spread indices below `count`, including the first and the last.
std::vector<int64_t> spread_indices(int64_t count, int64_t max_count);

/// Accumulates the error of results against their float64 references.
class Comparison {
public:
    void add(double result, double reference);
    /// The largest difference, relative to the largest reference value. A NaN makes it infinite.
    double error() const;
    /// Returns `error()`, or throws a RunError that names the row if it is above `tolerance`.
    double checked_error(const Row& row, double tolerance) const;

private:
    double largest_difference_ = 0;
    double largest_reference_ = 0;
};

}  // namespace runnel::bench
