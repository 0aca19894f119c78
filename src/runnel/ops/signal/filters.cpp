#include "runnel/ops/signal/filters.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/ops/signal/selection_network.hpp"

namespace runnel {
namespace {

// Both limits keep a kernel's loops within llvmpipe's cap.
constexpr double largest_sigma = 4000;
constexpr int64_t max_median_cells = 729;
/// A median's box is held in registers if it takes no more than this many.
constexpr int64_t max_network_words = 128;

std::string name_of(FilterEdge edge) {
    return std::string(filter_edge_names.at(static_cast<size_t>(edge)));
}

std::set<int> filtered_axes(std::string_view op, const Array& array, const FilterOptions& options) {
    require_real(op, array);
    if (array.shape().empty()) throw_input_error("{}: a scalar has no axis to filter along", op);
    std::set<int> axes;
    for (const int axis : options.axes)
        axes.insert(static_cast<int>(checked_axis(op, array.shape(), axis)));
    for (int axis = 0; options.axes.empty() && axis < std::ssize(array.shape()); ++axis)
        axes.insert(axis);
    return axes;
}

Array correlate(Device& device, const Array& array, int axis, const std::vector<double>& weights,
                FilterEdge edge) {
    const DType dtype = array.dtype() == DType::float32 ? DType::float32 : DType::float64;
    const AxisView lines = lines_of("filter", array.shape(), axis);
    const Array taps = device.engine().constants().array_of(
        device, convert(HostArray({std::ssize(weights)}, weights), dtype));
    // GLSL's own conversion, which the kernel uses, does not know 64-bit integers.
    const Array values = size_of(array.dtype()) == 8 ? as_dtype(device, array, dtype) : array;
    return line_kernel(device, "ops/signal/correlate.glsl", lines)
        .slot("EDGE", name_of(edge))
        .gather("x", values)
        .gather("weights", taps)
        .each(dtype, array.shape(), 4 + taps.size());
}

/// The lists of ops/signal/median_network.glsl. The box's sides are x first.
Lists median_network(const std::array<int, 3>& box) {
    using std::to_string;
    const int cells = box[0] * box[1] * box[2];
    Lists lists{{"EXCHANGE", {}}};
    for (int cell = 0; cell < cells; ++cell) {
        lists["CELL"].push_back({{"N", to_string(cell)},
                                 {"X", to_string(cell % box[0])},
                                 {"Y", to_string(cell / box[0] % box[1])},
                                 {"Z", to_string(cell / box[0] / box[1])}});
    }
    for (const auto [low, high] : selection_network(cells, cells / 2))
        lists["EXCHANGE"].push_back({{"LOW", to_string(low)}, {"HIGH", to_string(high)}});
    return lists;
}

}  // namespace

Array gaussian(Device& device, const Array& array, double sigma, const FilterOptions& options) {
    if (!(sigma >= 0 && sigma <= largest_sigma))
        throw_input_error("gaussian: sigma is from 0 to {}, not {}", largest_sigma, sigma);
    const int64_t radius = std::lround(4 * sigma);
    std::vector<double> weights;
    for (int64_t offset = -radius; offset <= radius; ++offset) {
        weights.push_back(
            offset == 0 ? 1 : std::exp(-0.5 * std::pow(static_cast<double>(offset) / sigma, 2)));
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight /= total;
    Array result = array;
    for (const int axis : filtered_axes("gaussian", array, options))
        result = correlate(device, result, axis, weights, options.edge);
    return result;
}

Array sobel(Device& device, const Array& array, int axis, const FilterOptions& options) {
    std::set<int> others = filtered_axes("sobel", array, options);
    // A negative axis counts among the filtered axes, so that -1 is a color picture's x.
    const Shape places(others.size(), 1);
    const int along =
        axis >= 0 ? static_cast<int>(checked_axis("sobel", array.shape(), axis))
                  : *std::next(others.begin(),
                               static_cast<std::ptrdiff_t>(checked_axis("sobel", places, axis)));
    others.erase(along);
    Array result = correlate(device, array, along, {-1, 0, 1}, options.edge);
    for (const int other : others)
        result = correlate(device, result, other, {1, 2, 1}, options.edge);
    return result;
}

Array median(Device& device, const Array& array, int size, const FilterOptions& options) {
    const std::set<int> axes = filtered_axes("median", array, options);
    const Shape& shape = array.shape();
    if (shape.size() > 3)
        throw_input_error("median: it takes up to three axes, and the array is {}",
                          describe(shape));
    const double cells = std::pow(size, axes.size());
    if (size < 1 || cells > max_median_cells) {
        throw_input_error("median: a size of {} makes a window of {} cells; it may have 1 to {}",
                          size, cells, max_median_cells);
    }
    std::array<int64_t, 3> extent{1, 1, 1};
    std::array<int, 3> box{1, 1, 1};
    std::copy(shape.rbegin(), shape.rend(), extent.begin());
    for (const int axis : axes) box.at(shape.size() - 1 - axis) = size;
    const auto count = static_cast<int64_t>(cells);
    const bool fits_registers = count * ceil_div(size_of(array.dtype()), 4) <= max_network_words;
    ArrayKernel kernel(device, fits_registers ? "ops/signal/median_network.glsl"
                                              : "ops/signal/median_bisection.glsl");
    if (fits_registers) kernel.lists("", [&] { return median_network(box); });
    return kernel.slot("EDGE", name_of(options.edge))
        .slot("BOXX", box[0])
        .slot("BOXY", box[1])
        .slot("BOXZ", box[2])
        .slot("MIDDLE", count / 2)
        .slot("KIND", glsl_type(array.dtype()))
        .slot("SIGNED", flag(kind_of(array.dtype()) == DTypeKind::signed_integer))
        .gather("x", array)
        .set("extent", extent)
        .each(array.dtype(), shape, (fits_registers ? 5 : 16) * count);
}

}  // namespace runnel
