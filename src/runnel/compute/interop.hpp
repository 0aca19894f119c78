#pragma once

#include "runnel/compute/device.hpp"

// Copies, on the GPU, between arrays and the OpenGL objects of an application whose context the
// device has adopted. Objects go by their OpenGL names, and offsets are in bytes.

namespace runnel {

Array copy_from_gl_buffer(Device& device, unsigned buffer, DType dtype, const Shape& shape,
                          int64_t offset = 0);
void copy_to_gl_buffer(Device& device, const Array& array, unsigned buffer, int64_t offset = 0);

/// Copies level 0 of a 2-D texture to a float32 array of height by width by 4. Row 0 is the
/// texture's first row.
Array copy_from_gl_texture(Device& device, unsigned texture);
/// Fills level 0 of a texture from a float32 array of height by width, with an optional last axis
/// of up to 4, or from the uint32 pixels of `Simulation::draw`.
void copy_to_gl_texture(Device& device, const Array& array, unsigned texture);

}  // namespace runnel
