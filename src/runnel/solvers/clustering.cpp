#include "runnel/solvers/clustering.hpp"

#include <bit>

#include "runnel/compute/engine.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/linalg/transpose.hpp"
#include "runnel/ops/primitives/short_keys.hpp"
#include "runnel/ops/primitives/sorting.hpp"

namespace runnel {
namespace {

constexpr int64_t points_per_run = 256;
/// The max iterations of a thread's inner loop in one launch, to stay within llvmpipe's cap.
constexpr int64_t max_passes = 8192;

}  // namespace

Clustering::Clustering(Device& device, Array points)
    : device_(device),
      points_(std::move(points)),
      by_dimension_(transpose(device, points_).array),
      count_(points_.shape()[0]),
      dimensions_(points_.shape()[1]) {}

Clustering::Assignment Clustering::assign(const Array& centers) const {
    const int64_t clusters = centers.shape()[0];
    const int64_t width = clusters == 1 ? 1 : clusters <= 8 ? 8 : 32;
    const int64_t at_once = width * std::max<int64_t>(1, max_passes / (dimensions_ + 4));
    const auto measure = [&](int64_t first, const Assignment* earlier) {
        const int64_t end = std::min(clusters, first + at_once);
        Assignment nearest{device_.engine().allocate_pooled(DType::uint32, {count_}),
                           device_.engine().allocate_pooled(points_.dtype(), {count_})};
        ArrayKernel kernel(device_, "solvers/nearest_center.comp");
        if (earlier != nullptr) {
            kernel.gather("earlier_labels", earlier->labels)
                .gather("earlier_distances", earlier->distances);
        }
        kernel.slot("REAL", glsl_type(points_.dtype()))
            .slot("WIDTH", width)
            .slot("CONTINUES", flag(earlier != nullptr))
            .gather("points", by_dimension_)
            .gather("centers", centers)
            .scatter("labels", nearest.labels)
            .scatter("distances", nearest.distances)
            .set("dimensions", dimensions_)
            .set("first_center", first)
            .set("end_center", end)
            .run(ceil_div(count_, ArrayKernel::threads), ceil_div(end - first, 8) * dimensions_);
        return nearest;
    };
    Assignment nearest = measure(0, nullptr);
    for (int64_t first = at_once; first < clusters; first += at_once) {
        nearest = measure(first, &nearest);
    }
    return nearest;
}

Array Clustering::means(const Array& labels, const Array& centers) const {
    const int64_t clusters = centers.shape()[0];
    const auto bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(clusters)));
    const Array order = argsort_low_bits(device_, labels, bits);
    const Array starts = ArrayKernel(device_, "solvers/cluster_starts.glsl")
                             .gather("labels", labels)
                             .gather("order", order)
                             .each(DType::int32, {clusters + 1}, 64);
    const auto kernel = [&](const char* path) {
        ArrayKernel made(device_, path);
        made.slot("REAL", glsl_type(points_.dtype())).slot("RUN", points_per_run);
        made.gather("starts", starts).set("dimensions", dimensions_);
        return made;
    };
    const int64_t runs = ceil_div(count_, points_per_run);
    const Array parts =
        device_.engine().allocate_pooled(DType::float64, {runs + clusters, dimensions_});
    kernel("solvers/cluster_parts.comp")
        .gather("points", points_)
        .gather("labels", labels)
        .gather("order", order)
        .scatter("parts", parts)
        .run(ceil_div(runs * dimensions_, ArrayKernel::threads), 2 * points_per_run);
    Array moved = device_.engine().allocate_pooled(centers.dtype(), centers.shape());
    kernel("solvers/cluster_means.comp")
        .gather("parts", parts)
        .gather("before", centers)
        .scatter("means", moved)
        .run(moved.size());
    return moved;
}

}  // namespace runnel
