// An FFT spreads each value's rounding error, or its NaN, over all outputs. Here the values that
// would spoil distant outputs are taken out first, and added back only where they are terms.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/signal/convolution.hpp"

namespace runnel::convolution {
namespace {

/// An FFT is accurate enough for an output if one of its terms has at least this fraction of the
/// array's largest value, and one has at least this fraction of the largest tap.
constexpr double min_value_share = 0x1p-8;
constexpr double min_tap_share = 0x1p-12;
/// Values with an exponent up to this size need no scaling to keep an FFT's sums in float range.
constexpr int largest_unscaled_exponent = 20;
constexpr int64_t cells_per_block = 64;

/// The min and max, over a matrix's blocks, of the largest magnitude in each block.
struct Sizes {
    double smallest = 0;
    double largest = 0;
};

class Guard {
public:
    Guard(Device& device, const Array& array, const Array& kernel, const Window& window)
        : device_(device),
          window_(window),
          array_extent_(extent_of(array)),
          kernel_extent_(extent_of(kernel)) {
        // Blocks are small enough that the kernel, wherever it lies, covers a whole one.
        const int64_t widest = kernel_extent_[1] == 1 ? cells_per_block / 2 : 8;
        block_[0] = std::clamp<int64_t>(kernel_extent_[0] / 2, 1, widest);
        block_[1] = std::clamp<int64_t>(kernel_extent_[1] / 2, 1, cells_per_block / block_[0]);
    }

    Array convolve(const Array& array, const Array& kernel) const {
        const Sizes values = sizes_of(array);
        const Sizes taps = sizes_of(kernel);
        if (std::isfinite(values.largest) && std::isfinite(taps.largest))
            return of_finite(array, values, kernel, taps);

        const auto finite_part = [&](const Array& matrix) {
            return compute(where(call("isfinite", {matrix}), matrix, 0));
        };
        const Array finite_array = finite_part(array);
        const Array finite_kernel = finite_part(kernel);
        const Array rest =
            of_finite(finite_array, sizes_of(finite_array), finite_kernel, sizes_of(finite_kernel));
        const Expr has_nan = reached(call("isnan", {array}), kernel_extent_) |
                             reached(call("isnan", {kernel}), array_extent_);
        const Expr has_other = reached(~call("isfinite", {array}), kernel_extent_) |
                               reached(~call("isfinite", {kernel}), array_extent_);
        // Only a direct sum can tell whether infinities give an infinity or a NaN.
        return with_direct_sums(compute(where(has_nan, rest * NAN, rest)), has_other & ~has_nan,
                                array, kernel);
    }

private:
    Array compute(const Expr& expression) const { return evaluate(device_, expression); }
    int64_t count_of(const Array& marks) const {
        return static_cast<int64_t>(number_in(device_, sum(device_, marks)));
    }

    Sizes sizes_of(const Array& matrix) const {
        const Pair extent = extent_of(matrix);
        const Pair block{std::min(block_[0], extent[0]), std::min(block_[1], extent[1])};
        const Shape blocks{ceil_div(extent[1], block[1]), ceil_div(extent[0], block[0])};
        const Array sizes = ArrayKernel(device_, "ops/signal/block_sizes.glsl")
                                .gather("x", matrix)
                                .set("extent", extent)
                                .set("block", block)
                                .set("result_width", blocks[1])
                                .each(DType::float32, blocks, cells_per_block);
        const Array min = amin(device_, sizes);
        const Array max = amax(device_, sizes);
        return {number_in(device_, min), number_in(device_, max)};
    }

    /// Marks the outputs that have a marked cell among their terms.
    Expr reached(const Expr& marks, const Pair& other_extent) const {
        Array sums = accumulate(device_, "sum", marks, 1, DType::int32);
        if (sums.shape()[0] > 1) sums = accumulate(device_, "sum", sums, 0, DType::int32);
        return window_.kernel(device_, "ops/signal/convolve_reach.glsl")
                   .gather("sums", sums)
                   .set("extent", extent_of(sums))
                   .set("other_extent", other_extent)
                   .each(DType::int32, window_.shape(), 8) != 0;
    }

    Array with_direct_sums(const Array& result, const Expr& marks, const Array& array,
                           const Array& kernel) const {
        const Array wanted = compute(marks);
        if (count_of(wanted) == 0) return result;
        const Array sums = direct(device_, array, kernel, window_, ConvolveOverflow::wrap, wanted);
        return compute(where(wanted, sums, result));
    }

    Array of_finite(const Array& array, const Sizes& values, const Array& kernel,
                    const Sizes& taps) const {
        Array result = by_magnitude(array, values, kernel, taps.largest);
        const double min_tap = min_tap_share * taps.largest;
        if (taps.smallest >= min_tap) return result;
        // Near the edges, the kernel's large taps may all lie outside the array.
        return with_direct_sums(result, ~reached(abs(kernel) >= min_tap, array_extent_), array,
                                kernel);
    }

    /// Removes the large values from the array, in rounds, until the rest are of similar magnitude.
    Array by_magnitude(Array array, Sizes values, const Array& kernel, double largest_tap) const {
        std::optional<Array> result;
        // Marks the outputs that still lack the terms of `array`. Empty means all of them.
        std::optional<Array> open;
        const auto add = [&](const Expr& part) {
            const Expr lacking = open ? where(*open, part, 0) : part;
            result = compute(result ? *result + lacking : lacking);
        };
        for (; values.largest >= FLT_MIN && values.smallest < min_value_share * values.largest;
             values = sizes_of(array)) {
            const Array large = compute(abs(array) >= min_value_share * values.largest);
            const int64_t count = count_of(large);
            const Array rest = compute(where(large, 0, array));
            if (count <= max_direct_taps) {
                add(of_marked_cells(array, large, count, kernel));
            } else {
                // Near a large value, one FFT is accurate enough for the small ones too.
                const Expr near = reached(large, kernel_extent_);
                add(where(near, scaled_fft(array, values.largest, kernel, largest_tap), 0));
                const Expr far = ~near & reached(rest != 0, kernel_extent_);
                open = compute(open ? *open & far : far);
                if (count_of(*open) == 0) return result.value();
            }
            array = rest;
        }
        if (result && values.largest == 0) return *result;
        Array last = scaled_fft(array, values.largest, kernel, largest_tap);
        if (!result) return last;
        add(last);
        return result.value();
    }

    Array of_marked_cells(const Array& array, const Array& marks, int64_t count,
                          const Array& kernel) const {
        const Array indices = compute(positions(View::dense(marks.shape())));
        return window_.kernel(device_, "ops/signal/convolve_listed.glsl")
            .gather("x", array)
            .gather("taps", kernel)
            .gather("cells", compress(device_, marks, indices).values)
            .set("count", count)
            .set("width", array_extent_[0])
            .set("kernel_extent", kernel_extent_)
            .each(array.dtype(), window_.shape(), 8 + count);
    }

    Array scaled_fft(const Array& array, double largest_value, const Array& kernel,
                     double largest_tap) const {
        const auto exponent_of = [](double size) { return size < FLT_MIN ? 0 : std::ilogb(size); };
        const int of_array = exponent_of(largest_value);
        const int of_kernel = exponent_of(largest_tap);
        if (std::max(std::abs(of_array), std::abs(of_kernel)) <= largest_unscaled_exponent)
            return by_fft(device_, array, kernel, window_);
        const Array result = by_fft(device_, compute(array / std::ldexp(1.0, of_array)),
                                    compute(kernel / std::ldexp(1.0, of_kernel)), window_);
        // Scale back in two steps, since the whole factor may not fit a float.
        const int both = of_array + of_kernel;
        return compute(result * std::ldexp(1.0, both / 2) * std::ldexp(1.0, both - both / 2));
    }

    Device& device_;
    Window window_;
    Pair array_extent_;
    Pair kernel_extent_;
    Pair block_{};
};

}  // namespace

Array by_guarded_fft(Device& device, const Array& array, const Array& kernel,
                     const Window& window) {
    return Guard(device, array, kernel, window).convolve(array, kernel);
}

}  // namespace runnel::convolution
