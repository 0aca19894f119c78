#include "runnel/solvers/mri.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/narrowing.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/solvers/checks.hpp"
#include "runnel/solvers/gridding.hpp"
#include "runnel/solvers/normal_equations.hpp"

namespace runnel {
namespace {

constexpr int64_t longest_side = 16384;
/// If k were normalized to cycles or radians per voxel, it would stay below this.
constexpr double max_normalized_k = 3.2;

Array rows_of_k(Device& device, const Array& k) {
    if (k.size() == 0) throw_input_error("mri: there are no samples");
    if (is_complex(k.dtype()))
        return unpack(device, k).viewed_as(real_dtype(k.dtype()), {k.size(), 2});
    const int64_t axes = k.shape().size() > 1 ? k.shape().back() : 0;
    if (axes != 2 && axes != 3) {
        throw_input_error(
            "mri: k has a row of kx, ky and perhaps kz for each sample, so it cannot be {}",
            describe(k.shape()));
    }
    return as_dtype(device, unpack(device, k), real_dtype_for("mri", k))
        .reshaped({k.size() / axes, axes});
}

Array complex_samples(Device& device, const Array& data, int64_t count) {
    require_float_range(device, "mri", data);
    const Array plain = unpack(device, data);
    if (data.size() == count) return as_dtype(device, plain, DType::complex64).reshaped({count});
    if (is_complex(data.dtype()) || data.size() != 2 * count || data.shape().back() != 2) {
        throw_input_error("mri: k has {} samples, so the data cannot be {} of {}", count,
                          describe(data.shape()), name_of(data.dtype()));
    }
    return as_dtype(device, plain, DType::float32).viewed_as(DType::complex64, {count});
}

Array checked_weights(Device& device, const Array& weights, int64_t count) {
    if (weights.size() != count || is_complex(weights.dtype())) {
        throw_input_error("mri: k has {} samples, so the weights cannot be {} of {}", count,
                          describe(weights.shape()), name_of(weights.dtype()));
    }
    require_float_range(device, "mri", weights);
    Array real = as_dtype(device, unpack(device, weights), DType::float32).reshaped({count});
    require_finite(device, "mri", "weights", real);
    if (number_in(device, amin(device, real)) < 0) throw_input_error("mri: a weight is negative");
    return real;
}

/// An option's value for one axis. `axis` counts from x, and `values` are in NumPy's order.
template <typename Value>
Value for_axis(const std::vector<Value>& values, const char* name, size_t axis, size_t axes) {
    if (values.size() == 1) return values[0];
    if (values.size() != axes) {
        throw_input_error("mri: k has {0} axes, so the {1} is one number or {0}, not {2}", axes,
                          name, values.size());
    }
    return values[axes - 1 - axis];
}

struct Geometry {
    Shape image;
    std::array<double, 3> fov{};
    double reach = 0;
    /// The highest frequency along an axis, in cycles across the field of view.
    double cycles = 0;
    /// The max number of periods of the image's spectrum that the samples span along an axis.
    double periods = 0;
};

Geometry geometry_of(Device& device, const Array& k, const MriOptions& options) {
    const HostArray lows = convert(download(device, amin(device, k, 0)), DType::float64);
    const HostArray highs = convert(download(device, amax(device, k, 0)), DType::float64);
    const auto axes = static_cast<size_t>(k.shape()[1]);
    Geometry geometry{Shape(axes)};
    std::array<double, 3> cycles{};
    for (size_t axis = 0; axis < axes; ++axis) {
        const double fov = geometry.fov.at(axis) = for_axis(options.fov, "fov", axis, axes);
        if (!(fov > 0)) throw_input_error("mri: the fov is above 0, not {}", fov);
        cycles.at(axis) =
            fov * std::max(-lows.values<double>()[axis], highs.values<double>()[axis]);
    }
    geometry.cycles = std::ranges::max(cycles);
    if (options.shape.empty() &&
        !(geometry.cycles > max_normalized_k && 2 * geometry.cycles <= longest_side)) {
        throw_input_error(
            "mri: k reaches {:.4g} cycles across the field of view; give the image's shape, and "
            "the fov in the inverse of k's unit",
            geometry.cycles);
    }
    for (size_t axis = 0; axis < axes; ++axis) {
        const int64_t side = options.shape.empty()
                                 ? 2 * static_cast<int64_t>(std::ceil(geometry.cycles * (1 - 1e-6)))
                                 : for_axis(options.shape, "shape", axis, axes);
        require_between("mri", "a side of the image", side, 1, longest_side);
        geometry.image[axes - 1 - axis] = side;
        const double span =
            geometry.fov.at(axis) * (highs.values<double>()[axis] - lows.values<double>()[axis]);
        geometry.reach = std::max(geometry.reach, 2 * cycles.at(axis) / static_cast<double>(side));
        geometry.periods = std::max(geometry.periods, span / static_cast<double>(side));
    }
    return geometry;
}

/// A plain sum is right for any k, but an image can be fitted only to samples that suit its voxels.
void require_suitable_k(const Geometry& geometry) {
    if (geometry.cycles <= max_normalized_k && geometry.reach < 0.25) {
        throw_input_error(
            "mri: k reaches only {:.4g} cycles across the field of view, too few for an image of "
            "{}; give the fov in the inverse of k's unit, which for cycles a voxel is the side",
            geometry.cycles, describe(geometry.image));
    }
    if (geometry.periods > 1.5) {
        throw_input_error(
            "mri: k spans {:.3g} times the frequencies that an image of {} holds, so they would "
            "alias; give a larger shape, or the fov in the inverse of k's unit",
            geometry.periods, describe(geometry.image));
    }
}

}  // namespace

MriResult mri(Device& device, const Array& k, const Array& data, const MriOptions& options) {
    require_between("mri", "iterations", options.max_iterations, 0, INT32_MAX);
    if (!(options.lambda.value_or(0) >= 0)) throw_input_error("mri: lambda cannot be negative");
    const Array rows = rows_of_k(device, k);
    const int64_t count = rows.shape()[0];
    Array samples = complex_samples(device, data, count);
    require_finite(device, "mri", "k", rows);
    require_finite(device, "mri", "data", samples);
    const Geometry geometry = geometry_of(device, rows, options);
    const Sampling sampling(device, rows, geometry.image, geometry.fov);

    const bool estimates_weights = options.method == MriMethod::gridding && !options.weights;
    if (estimates_weights || options.method == MriMethod::cg) require_suitable_k(geometry);
    if (estimates_weights) {
        return {.image = solve_by_gridding(sampling, samples), .reach = geometry.reach};
    }

    const Array weights = options.weights
                              ? checked_weights(device, *options.weights, count)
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
