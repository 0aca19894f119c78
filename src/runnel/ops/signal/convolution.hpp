#pragma once

#include <array>
#include <optional>

#include "runnel/compute/device.hpp"

// The methods of `convolve`. They take matrices.

namespace runnel::convolution {

/// Above this many taps, three transforms are quicker.
constexpr int64_t max_direct_taps = 256;

/// x first.
using Pair = std::array<int64_t, 2>;

inline Pair extent_of(const Array& matrix) {
    return {matrix.shape()[1], matrix.shape()[0]};
}

/// The part of the full convolution that is kept.
struct Window {
    Pair origin;
    Pair extent;

    Shape shape() const { return {extent[1], extent[0]}; }
};

/// With `wanted`, an int32 array of the window's shape, the outputs where that is 0 are left 0.
Array direct(Device& device, const Array& array, const Array& taps, const Window& window,
             DType dtype, const std::optional<Array>& wanted = {});

Array separable(Device& device, const Array& array, const Array& kernel, const Window& window,
                DType dtype);

/// Every output's error follows the largest values of the whole arrays.
Array by_fft(Device& device, const Array& array, const Array& kernel, const Window& window);

/// By FFTs too, but a NaN, an infinity or a huge value affects only the outputs that it is a term
/// of. It waits for the device.
Array by_guarded_fft(Device& device, const Array& array, const Array& kernel, const Window& window);

}  // namespace runnel::convolution
