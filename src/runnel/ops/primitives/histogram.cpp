#include "runnel/ops/primitives/histogram.hpp"

#include <bit>
#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/ops/primitives/combiner.hpp"
#include "runnel/ops/primitives/reductions.hpp"

namespace runnel {
namespace {

constexpr int64_t max_bins = int64_t{1} << 23;
constexpr int64_t max_shared_bins = 4096;
constexpr int64_t counted_per_thread = 128;

Array count_in_bins(Device& device, ArrayKernel& kernel, const Expr& values, int64_t bins) {
    Array counts = device.engine().allocate_pooled(DType::int32, {bins});
    if (bins == 0) return counts;
    fill_with_zeros(counts);
    read_expression(device, kernel, "x", values);
    const auto rounded =
        static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max<int64_t>(bins, 256)));
    kernel.slot("SHAREDBINS", bins <= max_shared_bins ? rounded : 0)
        .slot("PERTHREAD", counted_per_thread)
        .accumulate("counts", counts)
        .run(std::max<int64_t>(1, ceil_div(element_count(values.shape()),
                                           ArrayKernel::threads * counted_per_thread)),
             counted_per_thread);
    return counts;
}

/// `alarm` is the error for edges that fall.
Array count_between(Device& device, const Array& values, const Array& edges, std::string alarm) {
    const DType common = promoted(values.dtype(), edges.dtype());
    // A double holds every other real dtype exactly.
    const DType compared =
        common == DType::float32 || is_64_bit_integer(common) ? common : DType::float64;
    const bool kernel_converts = !is_64_bit_integer(values.dtype()) && !is_64_bit_integer(compared);
    ArrayKernel kernel(device, "ops/primitives/histogram.comp");
    kernel.slot("EDGES", "1")
        .slot("WHOLE", flag(is_integer(compared)))
        .gather("sorted", as_dtype(device, edges, compared))
        .alarm(std::move(alarm));
    return count_in_bins(device, kernel, kernel_converts ? values : cast(values, compared),
                         edges.size() - 1);
}

}  // namespace

Histogram histogram(Device& device, const Array& values, int64_t bins,
                    std::optional<std::array<double, 2>> range) {
    require_real("histogram", values);
    if (bins < 1 || bins > max_bins)
        throw_input_error("histogram: it takes 1 to {} bins, not {}", max_bins, bins);
    if (!range && values.size() == 0) range = {0, 1};
    if (range && !(std::isfinite((*range)[1] - (*range)[0]) && (*range)[0] <= (*range)[1])) {
        throw_input_error("histogram: the range {} to {} must be finite, and rise", (*range)[0],
                          (*range)[1]);
    }
    const auto limit = [&](const Array& extreme) {
        return is_64_bit_integer(values.dtype()) ? as_dtype(device, extreme, DType::float64)
                                                 : extreme;
    };
    const bool may_be_infinite = !range && is_inexact(values.dtype());
    const Array edges =
        ArrayKernel(device, "ops/primitives/bin_edges.glsl")
            .gather("low", range ? evaluate(device, (*range)[0]) : limit(amin(device, values)))
            .gather("high", range ? evaluate(device, (*range)[1]) : limit(amax(device, values)))
            .set("bins", bins)
            .alarm(may_be_infinite
                       ? "histogram: the values include NaN or infinity, so give a range"
                       : "")
            .each(values.dtype() == DType::float32 ? DType::float32 : DType::float64, {bins + 1});
    return {count_between(device, values, edges, ""), edges};
}

Histogram histogram(Device& device, const Array& values, const Array& edges) {
    require_real("histogram", values);
    require_real("histogram", edges);
    const int64_t bins = edges.size() - 1;
    if (edges.shape().size() != 1 || bins < 1 || bins > max_bins) {
        throw_input_error("histogram: the edges are a list of 2 to {}, not {}", max_bins + 1,
                          describe(edges.shape()));
    }
    return {count_between(device, values, edges, "histogram: the edges must not fall"), edges};
}

Array bincount(Device& device, const Array& values, int64_t bins) {
    if (is_inexact(values.dtype()))
        throw_error<TypeError>("bincount: it counts integers, not {}", name_of(values.dtype()));
    if (bins < 0) throw_input_error("bincount: there cannot be {} bins", bins);
    ArrayKernel kernel(device, "ops/primitives/histogram.comp");
    return count_in_bins(device, kernel.slot("EDGES", "0").slot("WHOLE", "1"), values, bins);
}

}  // namespace runnel
