#pragma once

#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {

/// Where samples lie in k-space, as seen from an image of two or three axes.
class Sampling {
public:
    /// `k` has a row for each sample, x first. Voxel i of n lies at (i - floor(n / 2)) * fov / n.
    Sampling(Device& device, const Array& k, Shape image, std::array<double, 3> fov);

    Device& device() const { return device_; }
    int64_t count() const { return steps_.shape()[0]; }
    const Shape& image() const { return image_; }
    /// The shape of the oversampled grid: twice the image along each axis.
    Shape grid() const;
    /// The indices of the image's axes, for FFTs.
    std::vector<int> axes() const;
    /// Each sample's phase step between voxels; see solvers/sample_steps.glsl.
    const Array& steps() const { return steps_; }

    /// Starts a kernel that includes solvers/voxels.glsl, and sets that file's uniforms.
    ArrayKernel kernel(const char* path) const;

private:
    Device& device_;
    Shape image_;
    Array steps_;
};

/// The shape's lengths with x first, and 1 for a missing z.
std::array<int64_t, 3> sides_of(const Shape& shape);

/// For each voxel x of `shape`, the sum of data * exp(2 pi i k.x). The voxels have the spacing of
/// the sampling's image, and the middle one lies at 0.
Array fourier_sum(const Sampling& sampling, const Array& data, const Shape& shape);

}  // namespace runnel
