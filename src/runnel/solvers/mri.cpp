#include "runnel/solvers/mri.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expression.hpp"
#include "runnel/ops/reductions.hpp"
#include "runnel/solvers/checks.hpp"
#include "runnel/solvers/gridding.hpp"
#include "runnel/solvers/normal_equations.hpp"

namespace runnel {
namespace {

constexpr int64_t longest_side = 16384;

Array rows_of_k(Device& device, const Array& k) {
    const Array plain = unpack(device, k);
    if (k.size() == 0) refuse("mri: there are no samples");
    if (k.dtype() == DType::complex64) return plain.viewed_as(DType::float32, {k.size(), 2});
    const int64_t axes = k.shape().size() > 1 ? k.shape().back() : 0;
    if (axes != 2 && axes != 3) {
        refuse("mri: k has a row of kx, ky and perhaps kz for each sample, so it cannot be {}",
               describe(k.shape()));
    }
    return plain.reshaped({k.size() / axes, axes});
}

Array complex_samples(Device& device, const Array& data, int64_t count) {
    const Array plain = unpack(device, data);
    if (data.size() == count) return as_dtype(device, plain, DType::complex64).reshaped({count});
    if (data.dtype() == DType::complex64 || data.size() != 2 * count || data.shape().back() != 2) {
        refuse("mri: k has {} samples, so the data cannot be {} of {}", count,
               describe(data.shape()), name_of(data.dtype()));
    }
    return as_dtype(device, plain, DType::float32).viewed_as(DType::complex64, {count});
}

Array checked_weights(Device& device, const Array& weights, int64_t count) {
    if (weights.size() != count || weights.dtype() == DType::complex64) {
        refuse("mri: k has {} samples, so the weights cannot be {} of {}", count,
               describe(weights.shape()), name_of(weights.dtype()));
    }
    Array real = as_dtype(device, unpack(device, weights), DType::float32).reshaped({count});
    require_finite(device, "mri", "weights", real);
    if (number_in(device, amin(device, real)) < 0) refuse("mri: a weight is negative");
    return real;
}

/// With x first.
template <typename Value>
Value for_axis(const std::vector<Value>& values, const char* name, size_t axis, size_t axes) {
    if (values.size() == 1) return values[0];
    if (values.size() != axes) {
        refuse("mri: k has {0} axes, so the {1} is one number or {0}, not {2}", axes, name,
               values.size());
    }
    return values[axes - 1 - axis];
}

struct Geometry {
    Shape image;
    std::array<double, 3> fov{};
    double reach = 0;
};

Geometry geometry_of(Device& device, const Array& k, const MriOptions& options) {
    const HostArray highest =
        download(device, amax(device, evaluate(device, abs(cast(k, DType::float64))), 0));
    const auto axes = static_cast<size_t>(k.shape()[1]);
    Geometry geometry{Shape(axes)};
    double cycles = 0;
    for (size_t axis = 0; axis < axes; ++axis) {
        geometry.fov.at(axis) = for_axis(options.fov, "fov", axis, axes);
        if (!(geometry.fov.at(axis) > 0))
            refuse("mri: the fov is above 0, not {}", geometry.fov.at(axis));
        cycles = std::max(cycles, highest.values<double>()[axis] * geometry.fov.at(axis));
    }
    if (options.shape.empty() && !(cycles > 3.2 && 2 * cycles <= longest_side)) {
        refuse(
            "mri: k reaches {:.4g} cycles across the field of view; give the image's shape, and "
            "the fov in the inverse of k's unit",
            cycles);
    }
    for (size_t axis = 0; axis < axes; ++axis) {
        const int64_t side = options.shape.empty()
                                 ? 2 * static_cast<int64_t>(std::ceil(cycles * (1 - 1e-6)))
                                 : for_axis(options.shape, "shape", axis, axes);
        require_between("mri", "a side of the image", side, 1, longest_side);
        geometry.image[axes - 1 - axis] = side;
        geometry.reach =
            std::max(geometry.reach, 2 * highest.values<double>()[axis] * geometry.fov.at(axis) /
                                         static_cast<double>(side));
    }
    return geometry;
}

}  // namespace

MriResult mri(Device& device, const Array& k, const Array& data, const MriOptions& options) {
    require_between("mri", "iterations", options.most_iterations, 0, INT32_MAX);
    if (!(options.lambda.value_or(0) >= 0)) refuse("mri: lambda cannot be negative");
    const Array rows = rows_of_k(device, k);
    const int64_t count = rows.shape()[0];
    Array samples = complex_samples(device, data, count);
    require_finite(device, "mri", "k", rows);
    require_finite(device, "mri", "data", samples);
    const Geometry geometry = geometry_of(device, rows, options);
    const Sampling sampling(device, rows, geometry.image, geometry.fov);

    const Array weights = options.weights ? checked_weights(device, *options.weights, count)
                          : options.method == MriMethod::gridding
                              ? density_weights(sampling)
                              : upload(device, HostArray({count}, std::vector<float>(count, 1)));
    samples = evaluate(device, samples * weights);
    MriResult result{options.method == MriMethod::gridding
                         ? gridded_sum(sampling, samples)
                         : fourier_sum(sampling, samples, geometry.image)};
    if (options.method == MriMethod::cg) {
        result = solve_normal_equations(sampling, weights, result.image, options);
    }
    result.reach = geometry.reach;
    return result;
}

}  // namespace runnel
