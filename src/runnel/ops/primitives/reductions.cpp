#include "runnel/ops/primitives/reductions.hpp"

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"

namespace runnel {
namespace {

DType inexact(DType dtype) {
    return is_integer(dtype) ? DType::float64 : dtype;
}

}  // namespace

Array sum(Device& device, const Array& array, std::optional<int> axis, Backend backend) {
    return reduce_axis(device, "sum", {array}, axis, array.dtype(), backend);
}

Array amin(Device& device, const Array& array, std::optional<int> axis, Backend backend) {
    return reduce_axis(device, "min", {.x = array, .combine = "min"}, axis, array.dtype(), backend);
}

Array amax(Device& device, const Array& array, std::optional<int> axis, Backend backend) {
    return reduce_axis(device, "max", {.x = array, .combine = "max"}, axis, array.dtype(), backend);
}

Array mean(Device& device, const Array& array, std::optional<int> axis) {
    return reduce_axis(device, "mean", {.x = array, .averaged = true}, axis,
                       inexact(array.dtype()));
}

Array argmin(Device& device, const Array& array, std::optional<int> axis) {
    return reduce_axis(device, "argmin", {.x = array, .combine = "argmin"}, axis, DType::int32);
}

Array argmax(Device& device, const Array& array, std::optional<int> axis) {
    return reduce_axis(device, "argmax", {.x = array, .combine = "argmax"}, axis, DType::int32);
}

Array dot(Device& device, const Array& a, const Array& b, std::optional<int> axis) {
    if (a.shape() != b.shape()) {
        throw_input_error("dot: a is {} and b is {}; the shapes differ", describe(a.shape()),
                          describe(b.shape()));
    }
    const DType dtype = promoted(a.dtype(), b.dtype());
    const auto factor = [&](const Array& array) {
        return dtype == DType::complex64 ? as_dtype(device, array, dtype) : array;
    };
    return reduce_axis(device, "dot", {.x = factor(a), .term = "product", .y = factor(b)}, axis,
                       dtype);
}

Array norm(Device& device, const Array& array, std::optional<int> axis) {
    const DType dtype = array.dtype() == DType::complex64 ? DType::float32 : inexact(array.dtype());
    return reduce_axis(device, "norm", norm_spec(array), axis, dtype);
}

Array cumsum(Device& device, const Array& array, std::optional<int> axis) {
    AxisView lines = lines_of("cumsum", array.shape(), axis);
    Array values = array;
    if (array.dtype() == DType::complex64) {
        values = unpack(device, array).viewed_as(DType::float32, {2 * array.size()});
        lines.inner *= 2;
    }
    return scan_lines(device, "cumsum", {values}, lines, values.dtype())
        .viewed_as(array.dtype(), axis ? array.shape() : Shape{array.size()});
}

}  // namespace runnel
