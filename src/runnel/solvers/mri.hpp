#pragma once

#include "runnel/compute/engine.hpp"

namespace runnel {

enum class MriMethod {
    cg,        ///< Solves (F^H F + lambda W^H W) image = F^H data.
    direct,    ///< F^H data: for each voxel x, the sum of data * exp(2 pi i k.x).
    gridding,  ///< That sum through an FFT. Without weights it estimates them, and the image.
};

/// What W is.
enum class MriPenalty { gradient, identity };

struct MriOptions {
    /// In NumPy's order; one length serves every axis. If empty, the least that holds every k.
    Shape shape;
    /// The field of view, in the same order and in the inverse of k's unit. Voxel i of n lies at
    /// (i - floor(n / 2)) * fov / n.
    std::vector<double> fov{1};
    MriMethod method = MriMethod::cg;
    /// One for each sample. They multiply the data, and for `cg` the rows of F in F^H F.
    std::optional<Array> weights;
    /// By default a thousandth of the number of samples, or of the sum of their weights.
    std::optional<double> lambda;
    MriPenalty penalty = MriPenalty::gradient;
    int64_t max_iterations = 60;
    /// For the residual, relative to F^H data.
    double tolerance = 1e-5;
};

struct MriResult {
    /// complex64.
    Array image;
    /// Of `cg`.
    double residual = 0;
    int64_t iterations = 0;
    /// The highest frequency along an axis, over the highest that the image holds.
    double reach = 0;
};

/// Reconstructs an image in single precision. The last axis of `k` is kx, ky and perhaps kz, or `k`
/// is complex, kx + i ky. `data` is complex, real, or has a last axis of real and imaginary parts.
MriResult mri(Device& device, const Array& k, const Array& data, const MriOptions& options = {});

}  // namespace runnel
