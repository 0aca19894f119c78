#include "runnel/ops/signal/fft.hpp"

#include <cmath>
#include <set>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/signal/fft_passes.hpp"

namespace runnel {
namespace {

using Scale = std::array<double, 2>;

/// Transforms along one axis. Arrays are moved in and replaced, so that a later step can reuse
/// their memory.
class AxisTransform {
public:
    /// The transform has `size` points, and its result is multiplied by `scale`.
    AxisTransform(Device& device, size_t axis, int64_t size, double scale)
        : device_(device), axis_(axis), size_(size), scale_(scale) {}

    Array complex(Array values, bool inverse) const {
        if (!is_smooth(size_)) return bluestein(std::move(values), inverse);
        return passes(resized(std::move(values), size_), inverse, scale_);
    }

    Array of_real(Array values) const {
        const int64_t bins = size_ / 2 + 1;
        if (!pairs_up(values)) return resized(complex(std::move(values), false), bins);
        values = unpack(device_, resized(std::move(values), size_));
        values = values.viewed_as(complex_dtype(values.dtype()), shape_with(values, size_ / 2));
        if (fits_real_pass(device_, size_, values.dtype()))
            return real_fft_pass(device_, values, size_, scale_).reshaped(shape_with(values, bins));
        return step("untangle", halved().complex(std::move(values), false), bins);
    }

    Array to_real(Array spectrum) const {
        if (!pairs_up(spectrum)) {
            spectrum = step("mirror", spectrum, size_);
            return evaluate(device_, call("real", {complex(std::move(spectrum), true)}));
        }
        const Shape shape = shape_with(spectrum, size_);
        if (is_complex(spectrum.dtype()) && fits_real_pass(device_, size_, spectrum.dtype())) {
            spectrum = resized(std::move(spectrum), size_ / 2 + 1);
            spectrum = inverse_real_fft_pass(device_, spectrum, size_, scale_);
        } else {
            spectrum = step("tangle", spectrum, size_ / 2);
            spectrum = halved().complex(std::move(spectrum), true);
        }
        return spectrum.viewed_as(real_dtype(spectrum.dtype()), shape);
    }

private:
    AxisTransform halved() const { return {device_, axis_, size_ / 2, scale_}; }

    AxisView lines(const Array& values) const {
        return lines_of("fft", values.shape(), static_cast<int>(axis_));
    }

    Shape shape_with(const Array& values, int64_t length) const {
        Shape shape = values.shape();
        shape[axis_] = length;
        return shape;
    }

    /// Whether pairs of real samples can be treated as complex ones, which halves the work.
    bool pairs_up(const Array& values) const { return size_ % 2 == 0 && lines(values).inner == 1; }

    Array passes(Array values, bool inverse, double scale) const {
        const AxisView along = lines(values);
        return fft_passes(device_, std::move(values), along, inverse, scale);
    }

    /// Runs one of the steps in ops/signal/fft_steps.glsl, which gives lines of `length`.
    Array step(std::string_view name, const Array& values, int64_t length, Scale in = {1, 1},
               Scale out = {1, 1}) const {
        const DType dtype = name == "resize" ? values.dtype() : complex_dtype(values.dtype());
        return fft_kernel(device_, "ops/signal/fft_steps.glsl", values)
            .slot("STEP", std::string(name))
            .gather("x", values)
            .set("from_length", values.shape()[axis_])
            .set("to_length", length)
            .set("size", size_)
            .set("inner", lines(values).inner)
            .set("unit", static_cast<double>(root_unit(size_)))
            .set("in_scale", in)
            .set("out_scale", out)
            .each(dtype, shape_with(values, length), 4);
    }

    Array resized(Array values, int64_t length) const {
        if (values.shape()[axis_] == length) return values;
        return step("resize", values, length);
    }

    /// Bluestein's algorithm: any length, as a convolution with a chirp at a fast length.
    Array bluestein(Array values, bool inverse) const {
        const int64_t padded = next_fast_length(2 * size_ - 1);
        const double sign = inverse ? -1 : 1;
        const Array one_line = device_.engine().allocate_pooled(complex_dtype(values.dtype()),
                                                                Shape(values.shape().size(), 1));
        const Array filter =
            passes(step("filter", one_line, padded), false, 1 / static_cast<double>(padded));
        values = step("chirp", values, padded, {1, sign});
        values = passes(std::move(values), false, 1);
        values = evaluate(device_, values * filter);
        values = passes(std::move(values), true, 1);
        return step("chirp", values, size_, {1, 1}, {scale_, sign * scale_});
    }

    Device& device_;
    size_t axis_;
    int64_t size_;
    double scale_;
};

bool is_inverse(FftKind kind) {
    return kind == FftKind::inverse || kind == FftKind::to_real;
}

double scale_of(FftKind kind, FftNorm norm, int64_t size) {
    if (norm == FftNorm::ortho) return 1 / std::sqrt(static_cast<double>(size));
    return is_inverse(kind) == (norm == FftNorm::backward) ? 1 / static_cast<double>(size) : 1;
}

std::vector<AxisTransform> plan_axes(Device& device, FftKind kind, const Shape& shape,
                                     const std::vector<FftAxis>& axes, FftNorm norm) {
    if (axes.empty()) throw_input_error("fft: there is no axis to transform");
    std::vector<AxisTransform> transforms;
    std::set<size_t> seen;
    for (const FftAxis& along : axes) {
        const size_t axis = checked_axis("fft", shape, along.axis);
        if (!seen.insert(axis).second) throw_input_error("fft: axis {} is given twice", axis);
        const bool is_half = kind == FftKind::to_real && &along == &axes.back();
        const int64_t size = along.length.value_or(is_half ? 2 * (shape[axis] - 1) : shape[axis]);
        if (size < 1 || size > longest_fft)
            throw_input_error("fft: a transform has 1 to {} points, not {}", longest_fft, size);
        transforms.emplace_back(device, axis, size, scale_of(kind, norm, size));
    }
    return transforms;
}

std::vector<FftAxis> with_last_length(const std::vector<int>& axes, std::optional<int64_t> length) {
    std::vector<FftAxis> all;
    all.reserve(axes.size());
    for (const int& axis : axes)
        all.push_back({axis, &axis == &axes.back() ? length : std::nullopt});
    return all;
}

}  // namespace

Array fourier_transform(Device& device, FftKind kind, const Array& array,
                        const std::vector<FftAxis>& axes, FftNorm norm) {
    if (kind == FftKind::from_real) require_real("rfft", array);
    std::vector<AxisTransform> transforms = plan_axes(device, kind, array.shape(), axes, norm);
    const AxisTransform last = transforms.back();
    if (kind == FftKind::from_real || kind == FftKind::to_real) transforms.pop_back();
    Array values = is_inexact(array.dtype()) ? array : as_dtype(device, array, DType::float64);
    if (kind == FftKind::from_real) values = last.of_real(std::move(values));
    for (size_t index = transforms.size(); index-- > 0;)
        values = transforms[index].complex(std::move(values), is_inverse(kind));
    return kind == FftKind::to_real ? last.to_real(std::move(values)) : values;
}

Array fftn(Device& device, const Array& array, const std::vector<int>& axes,
           std::optional<int64_t> length) {
    return fourier_transform(device, FftKind::forward, array, with_last_length(axes, length));
}

Array ifftn(Device& device, const Array& array, const std::vector<int>& axes,
            std::optional<int64_t> length) {
    return fourier_transform(device, FftKind::inverse, array, with_last_length(axes, length));
}

Array rfftn(Device& device, const Array& array, const std::vector<int>& axes,
            std::optional<int64_t> length) {
    return fourier_transform(device, FftKind::from_real, array, with_last_length(axes, length));
}

Array irfftn(Device& device, const Array& array, const std::vector<int>& axes,
             std::optional<int64_t> length) {
    return fourier_transform(device, FftKind::to_real, array, with_last_length(axes, length));
}

}  // namespace runnel
