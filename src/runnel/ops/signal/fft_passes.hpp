#pragma once

#include "runnel/ops/kernel/axis_view.hpp"

namespace runnel {

/// True if no prime factor exceeds 13, which `fft_passes` requires.
bool is_smooth(int64_t length);
/// The smallest length that is fast to transform and at least `length`.
int64_t next_fast_length(int64_t length);

/// Transforms each line of a float32 or complex64 array, and multiplies by `scale`. Move the array
/// in, so that its memory can serve a later pass.
Array fft_passes(Device& device, Array values, const AxisView& lines, bool inverse, double scale);

}  // namespace runnel
