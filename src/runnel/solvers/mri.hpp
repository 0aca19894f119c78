#pragma once

#include "runnel/compute/engine.hpp"

namespace runnel {

enum class MriMethod {
    cg,        ///< Solves (F^H F + lambda W^H W) image = F^H data.
    direct,    ///< F^H data: for each voxel x, the sum of data * exp(2 pi i k.x).
    gridding,  ///< That sum through an FFT. Without weights it estimates them, and the image.
};

/// The operator W in the penalty term.
enum class MriPenalty { gradient, identity };

struct MriOptions {
    /// The image's shape, in NumPy's order; a single length applies to every axis. If empty, it is
    /// the smallest that holds every k.
    Shape shape;
    /// The field of view, in the same order and in the inverse of k's unit. Voxel i of n lies at
    /// (i - floor(n / 2)) * fov / n.
    std::vector<double> fov{1};
    MriMethod method = MriMethod::cg;
    /// A weight for each sample. They multiply the data, and for `cg` the rows of F in F^H F.
    std::optional<Array> weights;
    /// The penalty's weight. The default is 0.001 times the sample count, or the sum of the
    /// weights.
    std::optional<double> lambda;
    MriPenalty penalty = MriPenalty::gradient;
    int64_t max_iterations = 60;
    /// The target for the residual, relative to F^H data.
    double tolerance = 1e-5;
};

struct MriResult {
    /// The image, as complex64.
    Array image;
    /// The final relative residual and the iteration count, for the `cg` method.
    double residual = 0;
    int64_t iterations = 0;
    /// The highest sampled frequency along any axis, divided by the highest that the image holds.
    double reach = 0;
};

/// Reconstructs an image in single precision. The last axis of `k` is kx, ky and perhaps kz, or `k`
/// is complex, kx + i ky. `data` is complex, real, or has a last axis of real and imaginary parts.
MriResult mri(Device& device, const Array& k, const Array& data, const MriOptions& options = {});

}  // namespace runnel
