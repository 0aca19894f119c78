#pragma once

#include <optional>

#include "runnel/compute/device.hpp"

// NumPy's transforms, of any length, in single precision: complex64, or float32 from `irfftn`.
// Axes that are not transformed are a batch. `length` crops or pads the last of `axes` first; for
// `irfftn` it is the result's length there, which is even by default.

namespace runnel {

constexpr int64_t longest_fft = int64_t{1} << 26;

Array fftn(Device& device, const Array& array, const std::vector<int>& axes,
           std::optional<int64_t> length = {});
Array ifftn(Device& device, const Array& array, const std::vector<int>& axes,
            std::optional<int64_t> length = {});
Array rfftn(Device& device, const Array& array, const std::vector<int>& axes,
            std::optional<int64_t> length = {});
Array irfftn(Device& device, const Array& array, const std::vector<int>& axes,
             std::optional<int64_t> length = {});

inline Array fft(Device& device, const Array& array) {
    return fftn(device, array, {-1});
}
inline Array ifft(Device& device, const Array& array) {
    return ifftn(device, array, {-1});
}
inline Array fft2(Device& device, const Array& array) {
    return fftn(device, array, {-2, -1});
}
inline Array ifft2(Device& device, const Array& array) {
    return ifftn(device, array, {-2, -1});
}

}  // namespace runnel
