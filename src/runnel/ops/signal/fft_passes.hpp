#pragma once

#include "runnel/ops/kernel/axis_view.hpp"

// The arrays here hold real or complex floating-point numbers, and results have their precision.

namespace runnel {

/// True if no prime factor exceeds 13, which `fft_passes` requires.
bool is_smooth(int64_t length);
/// The smallest length that is fast to transform and at least `length`.
int64_t next_fast_length(int64_t length);

/// Starts a kernel that includes ops/signal/roots.glsl, for a transform of these values.
ArrayKernel fft_kernel(Device& device, const char* path, const Array& values);
/// The `unit` of that file's roots of this order.
long double root_unit(int64_t order);

/// Transforms each line, and multiplies by `scale`. Move the array in, so that its memory can serve
/// again.
Array fft_passes(Device& device, Array values, const AxisView& lines, bool inverse, double scale);

/// True if one pass can transform contiguous real lines of `size` samples, by the two below.
bool fits_real_pass(const Device& device, int64_t size, DType dtype);
/// The spectra of real lines, which are given as complex pairs of samples. The result is flat.
Array real_fft_pass(Device& device, const Array& pairs, int64_t size, double scale);
/// The inverse, from lines of `size / 2 + 1` bins to flat pairs of samples.
Array inverse_real_fft_pass(Device& device, const Array& spectra, int64_t size, double scale);

}  // namespace runnel
