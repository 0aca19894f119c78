#pragma once

#include <optional>

#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {

/// An array seen along one axis, as `outer` by `length` by `inner` elements. A "line" is the
/// `length` elements along that axis, which lie `inner` apart.
struct AxisView {
    int64_t outer = 1;
    int64_t length = 1;
    int64_t inner = 1;

    int64_t count() const { return outer * inner; }
};

/// Resolves a negative axis from the end. If there is no such axis, throws an error naming `op`.
size_t checked_axis(std::string_view op, const Shape& shape, int axis);
/// The lines along `axis`. Without an axis, the whole array is one line.
AxisView lines_of(std::string_view op, const Shape& shape, std::optional<int> axis);

/// Starts a kernel that works along these lines, with `length_of_line` and `inner` set.
ArrayKernel line_kernel(Device& device, const char* path, const AxisView& lines);

void require_real(std::string_view op, const Array& array);
/// The error message for an integer result that overflows.
std::string overflow_message(std::string_view op, DType dtype);

/// The value of a real array of one element. It waits for the device.
double number_in(Device& device, const Array& scalar);
/// Copies the array to a new buffer.
Array copy_of(Device& device, const Array& array);

}  // namespace runnel
