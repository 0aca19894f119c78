#include "runnel/solvers/tomography.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/linalg/transpose.hpp"
#include "runnel/ops/primitives/narrowing.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/signal/fft.hpp"
#include "runnel/solvers/angles.hpp"
#include "runnel/solvers/checks.hpp"
#include "runnel/solvers/scanner.hpp"

namespace runnel {
namespace {

using std::numbers::pi;

/// The limit on sides, detectors and angles. It keeps each kernel's loop within llvmpipe's cap.
constexpr int64_t longest = 32768;

Array checked_matrix(Device& device, const char* op, const char* name, const Array& matrix) {
    real_dtype_for(op, matrix);
    if (matrix.shape().size() != 2) {
        throw_input_error("{}: the {} has two axes, so it cannot be {}", op, name,
                          describe(matrix.shape()));
    }
    for (const int64_t side : matrix.shape()) require_between(op, "a side", side, 1, longest);
    require_float_range(device, op, matrix);
    Array single = as_dtype(device, matrix, DType::float32);
    watch_finite(device, op, name, single);
    return single;
}

void check_angles(const char* op, std::span<const double> degrees) {
    require_between(op, "the number of angles", std::ssize(degrees), 1, longest);
    const auto bad = std::ranges::find_if(degrees, [](double x) { return !std::isfinite(x); });
    if (bad == degrees.end()) return;
    throw_input_error("{}: row {} of the angles has a NaN or an infinity", op,
                      bad - degrees.begin() + 1);
}

Array constant(Device& device, const HostArray& values) {
    return device.engine().constants().array_of(device, values);
}

/// The ramp is sampled in space and then transformed; sampling its spectrum would shift the mean.
Array filtered(Device& device, const Array& projections, IradonFilter filter) {
    const int64_t detectors = projections.shape()[1];
    const auto padded =
        static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max<int64_t>(64, 2 * detectors)));
    std::vector<float> ramp(padded);
    ramp[0] = 0.25;
    for (int64_t at = 1; at < padded / 2; at += 2) {
        ramp[at] = ramp[padded - at] =
            static_cast<float>(-std::pow(pi * static_cast<double>(at), -2));
    }
    std::vector<float> window(padded / 2 + 1, 1);
    for (int64_t at = 1; at < std::ssize(window); ++at) {
        const double half_angle = pi * static_cast<double>(at) / static_cast<double>(padded);
        if (filter == IradonFilter::shepp_logan)
            window[at] = static_cast<float>(std::sin(half_angle) / half_angle);
        if (filter == IradonFilter::hann)
            window[at] = static_cast<float>(std::pow(std::cos(half_angle), 2));
    }
    const Expr response = call("real", {rfftn(device, constant(device, {{padded}, ramp}), {0})}) *
                          constant(device, {{std::ssize(window)}, window});
    const Array product = evaluate(device, response * rfftn(device, projections, {1}, padded));
    std::vector<int32_t> kept(detectors);
    std::iota(kept.begin(), kept.end(), 0);
    return take(device, irfftn(device, product, {1}, padded), constant(device, {{detectors}, kept}),
                1);
}

Array weighted_by_angle(Device& device, const Array& projections, std::span<const double> degrees) {
    const std::vector<float> weights = angle_weights(degrees);
    if (std::ranges::count(weights, 1.0F) == std::ssize(weights)) return projections;
    return evaluate(device, projections * constant(device, {{std::ssize(weights), 1}, weights}));
}

/// SIRT: each iteration spreads every ray's residual evenly along the ray.
Array sirt(Device& device, const Scanner& scanner, const Array& projections, int64_t side,
           const IradonOptions& options) {
    const Array seen = scanner.back_project(evaluate(device, 0 * projections + 1), side);
    const Array lengths = scanner.project(evaluate(device, cast(seen > 0, DType::float32)));
    Array image = evaluate(device, 0 * seen);
    for (int64_t done = 0; done < options.iterations; ++done) {
        const Array misfit =
            evaluate(device, (projections - scanner.project(image)) / maximum(lengths, 1));
        const Expr moved = image + scanner.back_project(misfit, side);
        image = evaluate(device, options.nonnegative ? maximum(moved, 0) : moved);
        device.engine().flush();
    }
    return image;
}

}  // namespace

std::vector<double> even_angles(int64_t count) {
    require_between("radon", "the number of angles", count, 1, longest);
    std::vector<double> degrees(count);
    for (int64_t at = 0; at < count; ++at) {
        degrees[at] = 180 * static_cast<double>(at) / static_cast<double>(count);
    }
    return degrees;
}

Array even_angles(Device& device, int64_t count) {
    return upload(device, {{count}, even_angles(count)});
}

std::vector<double> download_angles(Device& device, const char* op, const Array& degrees) {
    real_dtype_for(op, degrees);
    if (degrees.shape().size() != 1) {
        throw_input_error("{}: the angles have one axis, so they cannot be {}", op,
                          describe(degrees.shape()));
    }
    const HostArray angles = convert(download(device, degrees), DType::float64);
    return {angles.values<double>().begin(), angles.values<double>().end()};
}

Array radon(Device& device, const Array& image, const Array& degrees, const RadonOptions& options) {
    return radon(device, image, download_angles(device, "radon", degrees), options);
}

Array radon(Device& device, const Array& image, std::span<const double> degrees,
            const RadonOptions& options) {
    const Array pixels = checked_matrix(device, "radon", "image", image);
    check_angles("radon", degrees);
    const int64_t detectors = options.detectors.value_or(std::ranges::max(image.shape()));
    require_between("radon", "detectors", detectors, 1, longest);
    const Scanner scanner(device, degrees, detectors, options.interpolation);
    return transpose(device, scanner.project(pixels)).array;
}

Array iradon(Device& device, const Array& sinogram, const Array& degrees,
             const IradonOptions& options) {
    return iradon(device, sinogram, download_angles(device, "iradon", degrees), options);
}

Array iradon(Device& device, const Array& sinogram, std::span<const double> degrees,
             const IradonOptions& options) {
    const Array projections =
        transpose(device, checked_matrix(device, "iradon", "sinogram", sinogram)).array;
    check_angles("iradon", degrees);
    if (std::ssize(degrees) != sinogram.shape()[1]) {
        throw_input_error(
            "iradon: there are {} angles, and a sinogram has a column for each; this one is {}",
            degrees.size(), describe(sinogram.shape()));
    }
    if (are_radians(degrees)) {
        const auto [low, high] = std::ranges::minmax(degrees);
        throw_input_error(
            "iradon: the angles run from {:.4g} to {:.4g}, so they must be radians; it takes "
            "degrees, so multiply them by 180 / pi",
            low, high);
    }
    const int64_t detectors = sinogram.shape()[0];
    const int64_t side = options.size.value_or(detectors);
    require_between("iradon", "size", side, 1, longest);
    require_between("iradon", "iterations", options.iterations, 0, INT32_MAX);
    const Scanner scanner(device, degrees, detectors, options.interpolation);
    if (options.method == IradonMethod::sirt)
        return sirt(device, scanner, projections, side, options);

    Array rows = weighted_by_angle(device, projections, degrees);
    if (options.filter != IradonFilter::none) rows = filtered(device, rows, options.filter);
    const Expr image = pi * scanner.back_project(rows, side);
    return evaluate(device, options.nonnegative ? maximum(image, 0) : image);
}

}  // namespace runnel
