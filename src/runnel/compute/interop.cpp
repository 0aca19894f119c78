#include "runnel/compute/interop.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/gl/host_objects.hpp"

namespace runnel {

Array copy_from_gl_buffer(Device& device, unsigned buffer, DType dtype, const Shape& shape,
                          int64_t offset) {
    Array array = device.allocate(dtype, shape);
    gl::copy_from_host_buffer(buffer, offset, buffer_of(array), array.bytes());
    return array;
}

void copy_to_gl_buffer(Device& device, const Array& array, unsigned buffer, int64_t offset) {
    gl::copy_to_host_buffer(buffer_of(unpack(device, array)), array.bytes(), buffer, offset);
}

Array copy_from_gl_texture(Device& device, unsigned texture) {
    const auto [width, height] = gl::host_texture_size(*device.engine().context(), texture);
    Array array = device.allocate(DType::float32, {height, width, 4});
    gl::copy_from_host_texture(texture, buffer_of(array));
    return array;
}

void copy_to_gl_texture(Device& device, const Array& array, unsigned texture) {
    const auto [width, height] = gl::host_texture_size(*device.engine().context(), texture);
    const Shape& shape = array.shape();
    const bool has_pixels = array.dtype() == DType::uint32;
    const int64_t channels = shape.size() == 3 && !has_pixels ? shape[2] : 1;
    const bool fits =
        shape == Shape{height, width} || (!has_pixels && shape == Shape{height, width, channels});
    if (!fits || channels < 1 || channels > 4 || (!has_pixels && array.dtype() != DType::float32)) {
        throw_input_error(
            "texture {} takes {} pixels, as uint32 or as up to 4 float32 each, and the array is {} "
            "of {}",
            texture, describe({height, width}), describe(shape), name_of(array.dtype()));
    }
    gl::copy_to_host_texture(buffer_of(unpack(device, array)),
                             has_pixels ? 0 : static_cast<int>(channels), texture);
}

}  // namespace runnel
