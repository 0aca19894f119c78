#include "runnel/solvers/normal_equations.hpp"

#include <cmath>
#include <utility>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/ops/signal/fft.hpp"
#include "runnel/solvers/checks.hpp"
#include "runnel/solvers/gridding.hpp"

namespace runnel {
namespace {

constexpr double default_lambda = 1e-3;
/// Density weights leave the matrix near the identity, so gridding needs few steps. Many would fit
/// the noise where the samples leave gaps.
constexpr int64_t max_gridding_steps = 10;
constexpr double gridding_tolerance = 1e-3;

/// The real part of the inner product.
double inner(Device& device, const Array& a, const Array& b) {
    const Shape parts{2 * a.size()};
    return number_in(device, dot(device, a.viewed_as(DType::float32, parts),
                                 b.viewed_as(DType::float32, parts)));
}

/// Solves gain * apply(image) = right_side by conjugate gradients. `apply` is of about unit size.
MriResult solve_for_image(Device& device, const std::function<Array(const Array&)>& apply,
                          double gain, const Array& right_side, int64_t max_iterations,
                          double tolerance) {
    // The right side is scaled to about 1, so that no unit of the data overflows a float's square.
    const double scale = number_in(device, amax(device, evaluate(device, abs(right_side))));
    MriResult result{upload(device, HostArray(DType::complex64, right_side.shape()))};
    if (scale == 0) return result;
    if (!std::isfinite(scale))
        throw_run_error("mri: the sum of the data overflows; scale them down");

    const Array target = evaluate(device, right_side / scale);
    const double whole = inner(device, target, target);
    Array rest = target;
    Array direction = target;
    for (double left = whole;
         result.iterations < max_iterations && std::sqrt(left / whole) > tolerance;
         ++result.iterations) {
        const Array product = apply(direction);
        const double curvature = inner(device, direction, product);
        // Without a penalty, the rest may lie where no sample sees it.
        if (!(curvature > 0)) break;
        result.image = evaluate(device, result.image + left / curvature * direction);
        rest = evaluate(device, rest - left / curvature * product);
        const double before = std::exchange(left, inner(device, rest, rest));
        direction = evaluate(device, rest + left / before * direction);
    }
    rest = evaluate(device, target - apply(result.image));
    result.residual = std::sqrt(inner(device, rest, rest) / whole);
    result.image = evaluate(device, result.image * (scale / gain));
    return result;
}

}  // namespace

MriResult solve_normal_equations(const Sampling& sampling, const Array& weights,
                                 const Array& right_side, const MriOptions& options) {
    Device& device = sampling.device();
    const double total_weight = number_in(device, sum(device, weights));
    const Array shares = evaluate(device, cast(weights / total_weight, DType::complex64));
    const Array spectrum =
        fftn(device, fourier_sum(sampling, shares, sampling.grid()), sampling.axes());
    const auto apply = [&](const Array& image) {
        const Array padded = sampling.kernel("solvers/pad_image.glsl")
                                 .gather("image", image)
                                 .each(DType::complex64, sampling.grid());
        const Array product = evaluate(device, spectrum * fftn(device, padded, sampling.axes()));
        return sampling.kernel("solvers/normal_product.glsl")
            .gather("image", image)
            .gather("convolved", ifftn(device, product, sampling.axes()))
            .set("lambda", options.lambda ? *options.lambda / total_weight : default_lambda)
            .set("of_gradient", options.penalty == MriPenalty::gradient)
            .each(DType::complex64, sampling.image(), 8);
    };
    return solve_for_image(device, apply, total_weight, right_side, options.max_iterations,
                           options.tolerance);
}

Array solve_by_gridding(const Sampling& sampling, const Array& data) {
    Device& device = sampling.device();
    const Array weights = density_weights(sampling);
    const auto gridded = [&](const Array& samples) {
        return gridded_sum(sampling, evaluate(device, samples * weights));
    };
    const auto apply = [&](const Array& image) {
        return gridded(gridded_samples(sampling, image));
    };
    return solve_for_image(device, apply, 1, gridded(data), max_gridding_steps, gridding_tolerance)
        .image;
}

}  // namespace runnel
