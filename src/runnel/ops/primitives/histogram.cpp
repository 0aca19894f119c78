#include "runnel/ops/primitives/histogram.hpp"

#include <bit>
#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/ops/primitives/reductions.hpp"

namespace runnel {
namespace {

constexpr int64_t max_bins = int64_t{1} << 23;
constexpr int64_t max_shared_bins = 4096;
constexpr int64_t per_thread = 128;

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
    const Array edges =
        ArrayKernel(device, "ops/primitives/bin_edges.glsl")
            .gather("low", range ? evaluate(device, (*range)[0]) : amin(device, values))
            .gather("high", range ? evaluate(device, (*range)[1]) : amax(device, values))
            .set("bins", bins)
            .alarm("histogram: the values include NaN or infinity, so give a range")
            .each(values.dtype() == DType::float32 ? DType::float32 : DType::float64, {bins + 1});
    return histogram(device, values, edges);
}

Histogram histogram(Device& device, const Array& values, const Array& edges) {
    require_real("histogram", values);
    require_real("histogram", edges);
    const int64_t bins = edges.size() - 1;
    if (edges.shape().size() != 1 || bins < 1 || bins > max_bins) {
        throw_input_error("histogram: the edges are a list of 2 to {}, not {}", max_bins + 1,
                          describe(edges.shape()));
    }
    const Array counts = device.engine().allocate_pooled(DType::int32, {bins});
    fill_with_zeros(counts);
    const bool floats = values.dtype() == DType::float32 && edges.dtype() == DType::float32;
    ArrayKernel(device, "ops/primitives/histogram.comp")
        .slot("SHAREDBINS",
              bins <= max_shared_bins
                  ? static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max<int64_t>(bins, 256)))
                  : 0)
        .slot("COMPARED", floats ? "float" : "double")
        .slot("PERTHREAD", per_thread)
        .gather("x", values)
        .gather("sorted", edges)
        .accumulate("counts", counts)
        .alarm("histogram: the edges must not fall")
        .run(std::max<int64_t>(1, ceil_div(values.size(), ArrayKernel::threads * per_thread)),
             per_thread);
    return {counts, edges};
}

}  // namespace runnel
