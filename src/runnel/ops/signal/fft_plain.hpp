#pragma once

#include <span>

#include "runnel/ops/kernel/axis_view.hpp"

namespace runnel {

/// Transforms lines of doubles, real or complex, in a launch for each of `factors`, whose product
/// is their length. Its kernel is short, for a device that emulates doubles.
Array fft_plain_passes(Device& device, Array values, const AxisView& lines,
                       std::span<const int64_t> factors, bool inverse, double scale);

}  // namespace runnel
