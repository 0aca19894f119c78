#pragma once

#include <array>
#include <optional>

#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/ops/signal/convolve.hpp"

// The methods behind `convolve`. All of them take 2-D arrays of the result's dtype.

namespace runnel::convolution {

/// Above this many taps, three FFTs are faster than direct sums.
constexpr int64_t max_direct_taps = 256;

/// A 2-D position or size, x first.
using Pair = std::array<int64_t, 2>;

inline Pair extent_of(const Array& matrix) {
    return {matrix.shape()[1], matrix.shape()[0]};
}

/// The part of the full convolution that is kept.
struct Window {
    Pair origin;
    Pair extent;

    Shape shape() const { return {extent[1], extent[0]}; }
    /// Starts a kernel that has an element for each cell of the window.
    ArrayKernel kernel(Device& device, const char* path) const {
        return ArrayKernel(device, path).set("result_width", extent[0]).set("origin", origin);
    }
};

/// Direct sums. If `wanted` is given (bool, in the window's shape), the other outputs stay 0.
Array direct(Device& device, const Array& array, const Array& taps, const Window& window,
             ConvolveOverflow overflow = ConvolveOverflow::wrap,
             const std::optional<Array>& wanted = {});

/// The kernel is real, and may be of another dtype.
Array separable(Device& device, const Array& array, const Array& kernel, const Window& window);

/// Convolves by FFTs. The error of every output scales with the largest values in either array.
Array by_fft(Device& device, const Array& array, const Array& kernel, const Window& window);

/// Like `by_fft`, but a NaN, an infinity or a huge value affects only the outputs that depend on
/// it. It takes single precision, and waits for the device.
Array by_guarded_fft(Device& device, const Array& array, const Array& kernel, const Window& window);

}  // namespace runnel::convolution
