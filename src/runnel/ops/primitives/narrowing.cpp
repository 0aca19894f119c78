#include "runnel/ops/primitives/narrowing.hpp"

#include "runnel/compute/transfer.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"

namespace runnel {

void check_float_range(Device& device, const Array& array, std::string message) {
    if (real_dtype(array.dtype()) != DType::float64 || array.size() == 0) return;
    const Array parts =
        is_complex(array.dtype()) ? reinterpreted(unpack(device, array), DType::float64) : array;
    const ReduceSpec sizes{.x = parts, .term = "finite_size", .combine = "max"};
    ArrayKernel(device, "ops/primitives/float_range.comp")
        .gather("largest", reduce_lines(device, "max", sizes, {1, parts.size(), 1}, DType::float64))
        .alarm(std::move(message))
        .run(1);
}

void require_float_range(Device& device, std::string_view op, const Array& array) {
    check_float_range(
        device, array,
        format_text(
            "{}: it works in single precision, so the largest value of an input must be from "
            "1.2e-38 to 3.4e38; scale it",
            op));
}

}  // namespace runnel
