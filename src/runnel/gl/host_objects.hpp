#pragma once

#include "runnel/gl/memory.hpp"

// Copies between Runnel's buffers and the objects of the application whose context it has adopted.
// Each throws if the name is not an object of that kind, or the range lies outside it.

namespace runnel::gl {

void copy_from_host_buffer(unsigned name, int64_t offset, Buffer& to, int64_t bytes);
void copy_to_host_buffer(Buffer& from, int64_t bytes, unsigned name, int64_t offset);

/// The width and height of a 2-D texture.
std::array<int, 2> host_texture_size(Context& context, unsigned name);
/// Reads the texture as four floats per texel.
void copy_from_host_texture(unsigned name, Buffer& to);
/// Fills the texture from `floats` floats per texel, or from four bytes if `floats` is 0.
void copy_to_host_texture(Buffer& from, int floats, unsigned name);

}  // namespace runnel::gl
