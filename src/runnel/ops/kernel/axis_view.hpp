#pragma once

#include <optional>

#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {

/// An array seen along one axis: `outer` by `length` by `inner` elements.
struct AxisView {
    int64_t outer = 1;
    int64_t length = 1;
    int64_t inner = 1;

    int64_t count() const { return outer * inner; }
};

/// A negative axis counts from the end. One that the shape lacks is refused, in the name of `op`.
size_t checked_axis(std::string_view op, const Shape& shape, int axis);
/// Without an axis, the whole array is one line.
AxisView lines_of(std::string_view op, const Shape& shape, std::optional<int> axis);

void require_real(std::string_view op, const Array& array);
/// The alarm of an integer result.
std::string overflow_message(std::string_view op, DType dtype);

/// A new array with the same elements.
Array copy_of(Device& device, const Array& array);

}  // namespace runnel
