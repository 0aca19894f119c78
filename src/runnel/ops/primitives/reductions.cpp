#include "runnel/ops/primitives/reductions.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/ops/primitives/combiner.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"

namespace runnel {
namespace {

struct TypedSpec {
    ReduceSpec spec;
    DType dtype;
};

/// A sum or a product in `dtype`. The kernel widens elements by itself, which lets it read a large
/// array in place; any other cast joins the expression.
TypedSpec total_spec(const Expr& array, std::string combine, DType dtype) {
    if (dtype == DType::boolean)
        return {{array, "nonzero", combine == "sum" ? "max" : "min"}, dtype};
    const DType from = array.dtype();
    const bool widens = promoted(from, dtype) == dtype && is_complex(from) == is_complex(dtype);
    return {
        {.x = widens ? array : cast(array, dtype), .combine = std::move(combine), .wraps = true},
        dtype};
}

TypedSpec numpy_spec(std::string_view function, const Expr& array, std::optional<DType> dtype) {
    const std::string name(function);
    const DType from = array.dtype();
    if (name == "sum" || name == "prod")
        return total_spec(array, name, dtype.value_or(total_dtype(from)));
    if (name == "mean") {
        if (dtype && !is_inexact(*dtype))
            throw_error<TypeError>("mean: its dtype is a float, not {}", name_of(*dtype));
        TypedSpec mean = total_spec(array, "sum", dtype.value_or(mean_dtype(from)));
        mean.spec.averaged = true;
        return mean;
    }
    if (dtype) throw_error<TypeError>("{}: it takes no dtype", name);
    if (name == "min" || name == "max") return {{array, "value", name}, from};
    if (name == "argmin" || name == "argmax") return {{array, "value", name}, DType::int64};
    if (name == "any" || name == "all")
        return total_spec(array, name == "any" ? "sum" : "prod", DType::boolean);
    if (name == "count_nonzero") return {{array, "nonzero"}, DType::int64};
    if (name == "sum_of_squares") return {{array, "square"}, real_dtype(mean_dtype(from))};
    if (name == "norm") return {norm_spec(array), real_dtype(mean_dtype(from))};
    throw_input_error("there is no reduction named '{}'", name);
}

Array scan_axis(Device& device, std::string_view op, const ReduceSpec& spec,
                std::optional<int> axis, DType dtype) {
    const Shape& shape = spec.x.shape();
    return scan_lines(device, op, spec, lines_of(op, shape, axis), dtype)
        .reshaped(axis ? shape : Shape{element_count(shape)});
}

}  // namespace

Array sum(Device& device, const Expr& array, std::optional<int> axis, Backend backend) {
    return reduce_axis(device, "sum", {array}, axis, op_total_dtype(array.dtype()), backend);
}

Array amin(Device& device, const Expr& array, std::optional<int> axis, Backend backend) {
    return reduce_axis(device, "min", {.x = array, .combine = "min"}, axis, array.dtype(), backend);
}

Array amax(Device& device, const Expr& array, std::optional<int> axis, Backend backend) {
    return reduce_axis(device, "max", {.x = array, .combine = "max"}, axis, array.dtype(), backend);
}

Array mean(Device& device, const Expr& array, std::optional<int> axis) {
    return reduce_axis(device, "mean", {.x = array, .averaged = true}, axis,
                       mean_dtype(array.dtype()));
}

Array argmin(Device& device, const Expr& array, std::optional<int> axis) {
    return reduce_axis(device, "argmin", {.x = array, .combine = "argmin"}, axis, DType::int32);
}

Array argmax(Device& device, const Expr& array, std::optional<int> axis) {
    return reduce_axis(device, "argmax", {.x = array, .combine = "argmax"}, axis, DType::int32);
}

Array dot(Device& device, const Array& a, const Array& b, std::optional<int> axis) {
    if (a.shape() != b.shape()) {
        throw_input_error("dot: a is {} and b is {}; the shapes differ", describe(a.shape()),
                          describe(b.shape()));
    }
    const DType dtype = promoted(a.dtype(), b.dtype());
    if (!is_inexact(dtype) && size_of(dtype) != 4)
        return reduce_axis(device, "dot", total_spec(a * b, "sum", dtype).spec, axis, dtype);
    const auto factor = [&](const Array& array) {
        const bool kernel_widens = is_complex(array.dtype()) == is_complex(dtype) &&
                                   !is_64_bit_integer(array.dtype()) &&
                                   array.dtype() != DType::boolean;
        return kernel_widens ? array : as_dtype(device, array, dtype);
    };
    return reduce_axis(device, "dot", {.x = factor(a), .term = "product", .y = factor(b)}, axis,
                       dtype);
}

Array norm(Device& device, const Expr& array, std::optional<int> axis) {
    return reduce_axis(device, "norm", norm_spec(array), axis,
                       real_dtype(mean_dtype(array.dtype())));
}

Array cumsum(Device& device, const Expr& array, std::optional<int> axis) {
    return scan_axis(device, "cumsum", {array}, axis, op_total_dtype(array.dtype()));
}

Array reduce_axes(Device& device, std::string_view function, const Expr& array,
                  const ReduceOptions& options) {
    const auto [spec, dtype] = numpy_spec(function, array, options.dtype);
    return reduce_along(device, function, spec,
                        options.axes ? *options.axes : reversed_axes(array.shape().size()), dtype,
                        options.keepdims);
}

Array accumulate(Device& device, std::string_view function, const Expr& array,
                 std::optional<int> axis, std::optional<DType> dtype) {
    if (!listed("sum prod min max", function))
        throw_input_error("there is no running '{}'", function);
    const TypedSpec typed = numpy_spec(function, array, dtype);
    return scan_axis(device, function, typed.spec, axis, typed.dtype);
}

}  // namespace runnel
