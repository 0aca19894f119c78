#include "runnel/ops/signal/fft.hpp"

#include <set>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/narrowing.hpp"
#include "runnel/ops/signal/fft_passes.hpp"

namespace runnel {
namespace {

using Scale = std::array<double, 2>;

/// Transforms along one axis. Arrays are moved in and replaced, so that a later step can reuse
/// their memory.
class AxisTransform {
public:
    AxisTransform(Device& device, size_t axis) : device_(device), axis_(axis) {}

    Array complex(Array values, int64_t size, bool inverse) const {
        const double scale = inverse ? 1 / static_cast<double>(size) : 1;
        if (!is_smooth(size)) return bluestein(std::move(values), size, inverse, scale);
        return passes(resized(std::move(values), size), inverse, scale);
    }

    Array of_real(Array values, int64_t size) const {
        if (!pairs_up(values, size)) {
            return step("resize", complex(std::move(values), size, false), size / 2 + 1, size);
        }
        values =
            unpack(device_, as_dtype(device_, resized(std::move(values), size), DType::float32));
        values = values.viewed_as(DType::complex64, shape_with(values, size / 2));
        return step("untangle", complex(std::move(values), size / 2, false), size / 2 + 1, size);
    }

    Array to_real(Array spectrum, int64_t size) const {
        const bool paired = pairs_up(spectrum, size);
        const int64_t length = paired ? size / 2 : size;
        spectrum = step(paired ? "tangle" : "mirror", spectrum, length, size);
        spectrum = complex(std::move(spectrum), length, true);
        if (paired) return spectrum.viewed_as(DType::float32, shape_with(spectrum, size));
        return evaluate(device_, call("real", {spectrum}));
    }

private:
    AxisView lines(const Array& values) const {
        return lines_of("fft", values.shape(), static_cast<int>(axis_));
    }

    Shape shape_with(const Array& values, int64_t length) const {
        Shape shape = values.shape();
        shape[axis_] = length;
        return shape;
    }

    /// Whether pairs of real samples can be treated as complex ones, which halves the work.
    bool pairs_up(const Array& values, int64_t size) const {
        return size % 2 == 0 && lines(values).inner == 1;
    }

    Array passes(Array values, bool inverse, double scale) const {
        const AxisView along = lines(values);
        return fft_passes(device_, std::move(values), along, inverse, scale);
    }

    /// Runs one of the steps in ops/signal/fft_steps.glsl.
    Array step(const char* name, const Array& values, int64_t length, int64_t size,
               Scale in = {1, 1}, Scale out = {1, 1}, DType dtype = DType::complex64) const {
        return ArrayKernel(device_, "ops/signal/fft_steps.glsl")
            .slot("STEP", name)
            .slot("REAL", flag(values.dtype() != DType::complex64))
            .gather("x", values)
            .set("from_length", values.shape()[axis_])
            .set("to_length", length)
            .set("size", size)
            .set("inner", lines(values).inner)
            .set("in_scale", in)
            .set("out_scale", out)
            .each(dtype, shape_with(values, length), 4);
    }

    Array resized(Array values, int64_t size) const {
        if (values.shape()[axis_] == size) return values;
        return step("resize", values, size, size, {1, 1}, {1, 1},
                    values.dtype() == DType::complex64 ? DType::complex64 : DType::float32);
    }

    /// Bluestein's algorithm: any length, as a convolution with a chirp at a fast length.
    Array bluestein(Array values, int64_t size, bool inverse, double scale) const {
        const int64_t padded = next_fast_length(2 * size - 1);
        const double sign = inverse ? -1 : 1;
        const Array one_line =
            device_.engine().allocate_pooled(DType::complex64, Shape(values.shape().size(), 1));
        const Array filter =
            passes(step("filter", one_line, padded, size), false, 1 / static_cast<double>(padded));
        values = step("chirp", values, padded, size, {1, sign});
        values = passes(std::move(values), false, 1);
        values = evaluate(device_, values * filter);
        values = passes(std::move(values), true, 1);
        return step("chirp", values, size, size, {1, 1}, {scale, sign * scale});
    }

    Device& device_;
    size_t axis_;
};

/// The axes, in order, each with the length of its transform.
std::vector<std::pair<size_t, int64_t>> plan(const Array& array, const std::vector<int>& axes,
                                             std::optional<int64_t> length,
                                             bool from_half = false) {
    if (axes.empty()) throw_input_error("fft: there is no axis to transform");
    std::vector<std::pair<size_t, int64_t>> sizes;
    std::set<size_t> seen;
    for (const int axis : axes) {
        const size_t checked = checked_axis("fft", array.shape(), axis);
        if (!seen.insert(checked).second) throw_input_error("fft: axis {} is given twice", checked);
        sizes.emplace_back(checked, array.shape()[checked]);
    }
    int64_t& last = sizes.back().second;
    last = length.value_or(from_half ? 2 * (last - 1) : last);
    for (const auto& [axis, size] : sizes) {
        if (size < 1 || size > longest_fft)
            throw_input_error("fft: a transform has 1 to {} points, not {}", longest_fft, size);
    }
    return sizes;
}

Array along_each(Device& device, Array values, std::span<const std::pair<size_t, int64_t>> sizes,
                 bool inverse) {
    for (size_t index = sizes.size(); index-- > 0;) {
        values = AxisTransform(device, sizes[index].first)
                     .complex(std::move(values), sizes[index].second, inverse);
    }
    return values;
}

}  // namespace

Array fftn(Device& device, const Array& array, const std::vector<int>& axes,
           std::optional<int64_t> length) {
    require_float_range(device, "fft", array);
    return along_each(device, array, plan(array, axes, length), false);
}

Array ifftn(Device& device, const Array& array, const std::vector<int>& axes,
            std::optional<int64_t> length) {
    require_float_range(device, "ifft", array);
    return along_each(device, array, plan(array, axes, length), true);
}

Array rfftn(Device& device, const Array& array, const std::vector<int>& axes,
            std::optional<int64_t> length) {
    require_real("rfft", array);
    require_float_range(device, "rfft", array);
    auto sizes = plan(array, axes, length);
    const auto [axis, size] = sizes.back();
    sizes.pop_back();
    return along_each(device, AxisTransform(device, axis).of_real(array, size), sizes, false);
}

Array irfftn(Device& device, const Array& array, const std::vector<int>& axes,
             std::optional<int64_t> length) {
    require_float_range(device, "irfft", array);
    auto sizes = plan(array, axes, length, true);
    const auto [axis, size] = sizes.back();
    sizes.pop_back();
    return AxisTransform(device, axis).to_real(along_each(device, array, sizes, true), size);
}

}  // namespace runnel
