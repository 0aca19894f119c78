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
    /// Twice the image along each axis.
    Shape grid() const;
    /// All of the image's axes.
    std::vector<int> axes() const;
    /// See solvers/sample_steps.glsl.
    const Array& steps() const { return steps_; }

    /// One that includes solvers/voxels.glsl.
    ArrayKernel kernel(const char* path) const;

private:
    Device& device_;
    Shape image_;
    Array steps_;
};

/// With x first, and 1 for a missing z.
std::array<int64_t, 3> sides_of(const Shape& shape);

/// For each voxel x of `shape`, the sum of data * exp(2 pi i k.x). The voxels have the spacing of
/// the sampling's image, and the middle one lies at 0.
Array fourier_sum(const Sampling& sampling, const Array& data, const Shape& shape);

}  // namespace runnel
