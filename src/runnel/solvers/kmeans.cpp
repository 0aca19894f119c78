#include "runnel/solvers/kmeans.hpp"

#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/random.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/sorting.hpp"
#include "runnel/solvers/checks.hpp"
#include "runnel/solvers/clustering.hpp"

namespace runnel {
namespace {

/// A distance is one loop over the dimensions, which must stay within llvmpipe's cap.
constexpr int64_t max_dimensions = 50'000;
/// Coordinates with an exponent up to this size need no scaling.
constexpr int largest_plain_exponent = 20;

/// k-means++: each next center is a point drawn with a probability proportional to its squared
/// distance from the nearest center so far.
Array spread_out_centers(Device& device, const Array& points, const Clustering& clustering,
                         const KmeansOptions& options, int64_t restart) {
    const int64_t count = points.shape()[0];
    const int64_t dimensions = points.shape()[1];
    Array centers = device.engine().allocate_pooled(points.dtype(), {options.clusters, dimensions});
    std::optional<Array> distances;
    for (int64_t cluster = 0; cluster < options.clusters; ++cluster) {
        const Array draw =
            random_uniform(device, {1},
                           {DType::float64, options.seed, static_cast<uint32_t>(cluster),
                            static_cast<uint32_t>(restart)});
        Expr place = cast(draw * count, DType::int32);
        if (distances) {
            const Array running = cumsum(device, *distances);
            place =
                searchsorted(device, running, evaluate(device, draw * amax(device, running)), true);
        }
        const Array center = take(device, points, evaluate(device, minimum(place, count - 1)), 0);
        copy_elements(device, unpack(device, center), 0, centers, cluster * dimensions, dimensions);
        const Expr to_new = cast(clustering.assign(center).distances, DType::float64);
        distances = evaluate(device, distances ? minimum(*distances, to_new) : to_new);
    }
    return centers;
}

KmeansResult settle(Device& device, const Clustering& clustering, const Array& start,
                    int64_t max_iterations) {
    Clustering::Assignment nearest = clustering.assign(start);
    KmeansResult result{nearest.labels, start};
    while (!result.settled && result.iterations < max_iterations) {
        result.centers = clustering.means(result.labels, result.centers);
        nearest = clustering.assign(result.centers);
        const Array moved = evaluate(device, nearest.labels != result.labels);
        result.settled = number_in(device, amax(device, moved)) == 0;
        result.labels = nearest.labels;
        ++result.iterations;
    }
    result.inertia =
        number_in(device, sum(device, as_dtype(device, nearest.distances, DType::float64)));
    return result;
}

Array checked_start(Device& device, const Array& start, const Array& points) {
    const int64_t dimensions = points.shape()[1];
    const Shape& shape = start.shape();
    const bool fits =
        shape.size() == 2 ? shape[1] == dimensions : shape.size() == 1 && dimensions == 1;
    if (!fits || start.size() == 0 || is_complex(start.dtype())) {
        throw_input_error("kmeans: the points have {} coordinates, so the start cannot be {} of {}",
                          dimensions, describe(shape), name_of(start.dtype()));
    }
    require_finite(device, "kmeans", "start", start);
    return as_dtype(device, unpack(device, start), points.dtype()).reshaped({shape[0], dimensions});
}

/// A power of two to measure the points in, so that their squared distances neither overflow nor
/// vanish. Dividing by it is exact. Points that are not finite are refused.
double unit_of_points(Device& device, const Array& points) {
    const ReduceSpec sizes{.x = abs(Expr(points)), .combine = "max"};
    const double largest =
        number_in(device, reduce_axis(device, "kmeans", sizes, std::nullopt, points.dtype()));
    // A NaN wins a max, so one wait serves both purposes.
    if (!std::isfinite(largest)) require_finite(device, "kmeans", "points", points);
    const int exponent = largest == 0 ? 0 : std::ilogb(largest);
    return std::abs(exponent) <= largest_plain_exponent ? 1 : std::ldexp(1.0, exponent);
}

}  // namespace

KmeansResult kmeans(Device& device, const Array& points, const KmeansOptions& options) {
    Shape labelled = points.shape();
    if (labelled.empty() || points.size() == 0) throw_input_error("kmeans: there are no points");
    const int64_t dimensions = labelled.size() > 1 ? labelled.back() : 1;
    if (labelled.size() > 1) labelled.pop_back();
    require_between("kmeans", "the number of coordinates", dimensions, 1, max_dimensions);
    require_between("kmeans", "iterations", options.max_iterations, 0, INT32_MAX);
    const Array given = as_dtype(device, unpack(device, points), real_dtype_for("kmeans", points))
                            .reshaped({element_count(labelled), dimensions});
    const double unit = unit_of_points(device, given);
    const auto scaled = [&](const Array& array) {
        return unit == 1 ? array : evaluate(device, array / unit);
    };
    const Array rows = scaled(given);

    const Clustering clustering(device, rows);
    const auto run = [&](int64_t restart) {
        const Array start = options.start
                                ? scaled(checked_start(device, *options.start, rows))
                                : spread_out_centers(device, rows, clustering, options, restart);
        return settle(device, clustering, start, options.max_iterations);
    };
    if (!options.start) {
        require_between("kmeans", "k", options.clusters, 1, rows.shape()[0]);
        require_between("kmeans", "restarts", options.restarts, 1, INT32_MAX);
    }
    KmeansResult best = run(0);
    for (int64_t restart = 1; restart < options.restarts && !options.start; ++restart) {
        KmeansResult rival = run(restart);
        if (rival.inertia < best.inertia) best = std::move(rival);
    }
    if (unit != 1) best.centers = evaluate(device, best.centers * unit);
    best.inertia = best.inertia * unit * unit;
    if (!std::isfinite(best.inertia))
        throw_run_error("kmeans: the squared distances overflow; scale the points");
    best.labels = best.labels.viewed_as(DType::int32, labelled);
    return best;
}

}  // namespace runnel
