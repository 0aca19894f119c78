#include "runnel/ops/kernel/axis_view.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {

size_t checked_axis(std::string_view op, const Shape& shape, int axis) {
    if (axis < -std::ssize(shape) || axis >= std::ssize(shape)) {
        throw_error<IndexError>("{}: there is no axis {} in an array that is {}", op, axis,
                                describe(shape));
    }
    return axis < 0 ? axis + shape.size() : axis;
}

AxisView lines_of(std::string_view op, const Shape& shape, std::optional<int> axis) {
    if (!axis) return {1, element_count(shape), 1};
    const auto along = shape.begin() + static_cast<std::ptrdiff_t>(checked_axis(op, shape, *axis));
    return {element_count({shape.begin(), along}), *along, element_count({along + 1, shape.end()})};
}

ArrayKernel line_kernel(Device& device, const char* path, const AxisView& lines) {
    ArrayKernel kernel(device, path);
    kernel.set("length_of_line", lines.length).set("inner", lines.inner);
    return kernel;
}

void require_real(std::string_view op, const Array& array) {
    if (is_complex(array.dtype()))
        throw_error<TypeError>("{}: it takes real numbers, not {}", op, name_of(array.dtype()));
}

std::string overflow_message(std::string_view op, DType dtype) {
    return format_text("{}: a result does not fit {}; convert the input to float64", op,
                       name_of(dtype));
}

double number_in(Device& device, const Array& scalar) {
    return convert(download(device, scalar), DType::float64).values<double>()[0];
}

Array copy_of(Device& device, const Array& array) {
    if (array.packed()) return unpack(device, array);
    Array copy = device.engine().allocate_pooled(array.dtype(), array.shape());
    copy_elements(device, array, 0, copy, 0, array.size());
    return copy;
}

}  // namespace runnel
