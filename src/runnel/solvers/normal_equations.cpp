#include "runnel/solvers/normal_equations.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/linalg/conjugate_gradients.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/ops/signal/fft.hpp"
#include "runnel/solvers/checks.hpp"
#include "runnel/solvers/gridding.hpp"

namespace runnel {
namespace {

constexpr double default_lambda = 1e-3;
/// Density weights leave the matrix near the identity, so gridding needs few steps. More would fit
/// the noise where the samples leave gaps.
constexpr int64_t max_gridding_steps = 10;
constexpr double gridding_tolerance = 1e-3;

/// Solves gain * apply(image) = right_side by conjugate gradients. `apply` is of about unit size.
MriResult solve_for_image(Device& device, const std::function<Array(const Array&)>& apply,
                          double gain, const Array& right_side, int64_t max_iterations,
                          double tolerance) {
    const Shape& shape = right_side.shape();
    const double scale = number_in(device, amax(device, evaluate(device, abs(right_side))));
    if (scale == 0) return {upload(device, HostArray(DType::complex64, shape))};
    if (!std::isfinite(scale))
        throw_run_error("mri: the sum of the data overflows; scale them down");

    // A Hermitian matrix is a symmetric one on the real and imaginary parts.
    const auto as_real = [](const Array& z) { return z.viewed_as(DType::float32, {2 * z.size()}); };
    const auto as_image = [&](const Array& x) { return x.viewed_as(DType::complex64, shape); };
    const LinearOperator matrix{[&](const Array& x) { return as_real(apply(as_image(x))); }};
    const Array b = as_real(evaluate(device, right_side / scale));
    const double b_norm = norm_on_host(device, b);
    const CgSteps steps = conjugate_gradients(
        device, matrix, b, {tolerance * b_norm, tolerance < 1 ? max_iterations : 0, 1});
    // Without a penalty, the residual may lie where no sample sees it. That step does not count.
    return {.image = evaluate(device, as_image(steps.x) * (scale / gain)),
            .residual = norm_on_host(device, evaluate(device, b - matrix.apply(steps.x))) / b_norm,
            .iterations = steps.iterations - (steps.indefinite ? 1 : 0)};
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
