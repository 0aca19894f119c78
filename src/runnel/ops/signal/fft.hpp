#pragma once

#include <optional>

#include "runnel/compute/device.hpp"

// NumPy's transforms, of any length. They work in single precision on float32 and complex64, and in
// double precision on every other dtype. Axes that are not transformed are a batch.

namespace runnel {

constexpr int64_t longest_fft = int64_t{1} << 26;

/// In the order of `fftn`, `ifftn`, `rfftn` and `irfftn`.
enum class FftKind { forward, inverse, from_real, to_real };
/// Which direction divides by the length. With `ortho`, both divide by its root.
enum class FftNorm { backward, ortho, forward };

struct FftAxis {
    int axis;
    /// The transform's length, to which the input is cropped or padded. Along the last axis of
    /// `to_real` it is the result's length, which is even by default.
    std::optional<int64_t> length;
};

/// The real kinds halve the last of `axes`.
Array fourier_transform(Device& device, FftKind kind, const Array& array,
                        const std::vector<FftAxis>& axes, FftNorm norm = FftNorm::backward);

// In these four, `length` belongs to the last of `axes`.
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
