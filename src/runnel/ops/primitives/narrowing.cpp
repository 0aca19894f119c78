#include "runnel/ops/primitives/narrowing.hpp"

#include "runnel/ops/primitives/reduce_spec.hpp"

namespace runnel {

void require_float_range(Device& device, std::string_view op, const Array& array) {
    if (array.dtype() != DType::float64 || array.size() == 0) return;
    const ReduceSpec sizes{.x = array, .term = "finite_size", .combine = "max"};
    ArrayKernel(device, "ops/primitives/float_range.comp")
        .gather("largest", reduce_lines(device, op, sizes, {1, array.size(), 1}, DType::float64))
        .alarm(format_text(
            "{}: it works in single precision, so the largest value of an input must be from "
            "1.2e-38 to 3.4e38; scale it",
            op))
        .run(1);
}

}  // namespace runnel
