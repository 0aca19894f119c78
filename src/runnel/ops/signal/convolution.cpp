#include "runnel/ops/signal/convolution.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/signal/fft.hpp"
#include "runnel/ops/signal/fft_passes.hpp"

namespace runnel::convolution {
namespace {

/// The max taps in one launch, which keeps its loops within llvmpipe's cap.
constexpr int64_t taps_per_launch = 16384;

Array cropped(Device& device, const Array& matrix, const Window& window) {
    return window.kernel(device, "ops/signal/crop.glsl")
        .gather("x", matrix)
        .set("extent", extent_of(matrix))
        .each(matrix.dtype(), window.shape());
}

/// The least and the greatest of the run of integers that a dtype holds.
std::array<double, 2> exact_range(DType dtype) {
    if (!is_integer(dtype)) return {-0x1p53, 0x1p53};
    const double count = std::ldexp(1.0, static_cast<int>(8 * size_of(dtype)));
    const double least = kind_of(dtype) == DTypeKind::signed_integer ? -count / 2 : 0;
    return {least, least + count - 1};
}

}  // namespace

Array direct(Device& device, const Array& array, const Array& taps, const Window& window,
             ConvolveOverflow overflow, const std::optional<Array>& wanted) {
    const DType dtype = array.dtype();
    const Pair extent = extent_of(taps);
    // One thread computes all the narrow elements that share a word.
    const int64_t max_taps = taps_per_launch / ceil_div(4, size_of(dtype));
    const int64_t columns = std::min(extent[0], max_taps);
    const int64_t rows = max_taps / columns;
    const bool wide = is_integer(dtype) && size_of(dtype) == 8;
    const bool checked = is_integer(dtype) && !wide && overflow == ConvolveOverflow::refuse;
    const DType accumulated = checked ? DType::float64 : word_dtype(dtype);
    std::optional<Array> sums;
    for (int64_t y = 0; y < extent[1]; y += rows) {
        for (int64_t x = 0; x < extent[0]; x += columns) {
            const Pair end{std::min(x + columns, extent[0]), std::min(y + rows, extent[1])};
            ArrayKernel kernel = window.kernel(device, "ops/signal/convolve.glsl");
            if (sums) kernel.stream("so_far", *sums);
            if (wanted) kernel.stream("wanted", *wanted);
            const DType stored = end == extent ? dtype : accumulated;
            if (checked) {
                kernel.alarm(overflow_message("convolve", dtype))
                    .set("result_range", exact_range(stored));
            }
            sums = kernel.slot("ACC", glsl_type(accumulated))
                       .slot("WIDE", flag(wide))
                       .slot("CHECKED", flag(checked))
                       .slot("COMPLEX", flag(is_complex(dtype)))
                       .slot("BOOL", flag(dtype == DType::boolean))
                       .slot("CONTINUES", flag(sums.has_value()))
                       .slot("MASKED", flag(wanted.has_value()))
                       .gather("x", array)
                       .gather("taps", taps)
                       .set("extent", extent_of(array))
                       .set("kernel_extent", extent)
                       .set("first_tap", Pair{x, y})
                       .set("end_tap", end)
                       .each(stored, window.shape(), 4 + (end[0] - x) * (end[1] - y));
        }
    }
    return sums.value();
}

Array separable(Device& device, const Array& array, const Array& kernel, const Window& window) {
    require_real("convolve", kernel);
    const HostArray host = convert(download(device, kernel), DType::float64);
    const std::span<const double> taps = host.values<double>();
    const auto [width, height] = extent_of(kernel);
    const auto pivot =
        std::ranges::max_element(taps, {}, [](double tap) { return std::abs(tap); }) - taps.begin();
    const std::vector<double> row(taps.begin() + pivot / width * width,
                                  taps.begin() + (pivot / width + 1) * width);
    std::vector<double> column(height);
    const double tolerance =
        (kernel.dtype() == DType::float32 ? 1e-6 : 1e-14) * std::abs(taps[pivot]);
    for (int64_t at = 0; at < std::ssize(taps); ++at) {
        column[at / width] =
            taps[pivot] == 0 ? 0 : taps[at / width * width + pivot % width] / taps[pivot];
        if (!(std::abs(column[at / width] * row[at % width] - taps[at]) <= tolerance)) {
            throw_input_error(
                "convolve: the kernel is not a column times a row, so it is not separable");
        }
    }
    const auto factor = [&](const Shape& shape, const std::vector<double>& values) {
        return upload(device, convert(HostArray(shape, values), array.dtype()));
    };
    const Array across = direct(device, array, factor({1, width}, row),
                                {{window.origin[0], 0}, {window.extent[0], array.shape()[0]}});
    return direct(device, across, factor({height, 1}, column),
                  {{0, window.origin[1]}, window.extent});
}

Array by_fft(Device& device, const Array& array, const Array& kernel, const Window& window) {
    Window padded{};
    for (size_t axis = 0; axis < 2; ++axis) {
        // The padding is just enough that whatever wraps around lands before the window.
        const int64_t needed =
            extent_of(array)[axis] + extent_of(kernel)[axis] - 1 - window.origin[axis];
        padded.extent[axis] =
            axis == 0 ? 2 * next_fast_length(ceil_div(needed, 2)) : next_fast_length(needed);
    }
    const bool real = !is_complex(array.dtype());
    const std::vector<int> axes = padded.extent[1] > 1 ? std::vector{0, 1} : std::vector{1};
    const auto spectrum = [&](const Array& matrix) {
        return (real ? rfftn : fftn)(device, cropped(device, matrix, padded), axes, std::nullopt);
    };
    Array product = evaluate(device, spectrum(array) * spectrum(kernel));
    product = (real ? irfftn : ifftn)(device, product, axes, std::nullopt);
    return cropped(device, product, window);
}

}  // namespace runnel::convolution
