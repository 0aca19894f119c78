#pragma once

#include <array>

#include "runnel/core/dtype.hpp"
#include "runnel/gl/capabilities.hpp"

// What a device allows its arrays and bindings. Nothing here needs a context.

namespace runnel {

/// The max size of a window: the part of a buffer that one launch binds, from any offset.
int64_t window_bytes(const gl::Capabilities& device);
/// The max size of an array in a storage buffer.
int64_t largest_buffer_bytes(const gl::Capabilities& device);
/// The max size of an array packed in a texture, in cells of `cell_bytes`.
int64_t largest_packed_bytes(const gl::Capabilities& device, int64_t cell_bytes);
/// Whether arithmetic on this dtype is done in integers, since the device has no doubles.
bool emulates_doubles(const gl::Capabilities& device, DType dtype);
/// The width and height, in texels, of the texture that holds so many packed cells.
std::array<int, 2> packed_extent(int64_t cells);

}  // namespace runnel
