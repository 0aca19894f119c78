#pragma once

#include "runnel/compute/array.hpp"
#include "runnel/gl/memory.hpp"

// Access to the OpenGL objects behind arrays. A packed array is a texture of cells, each of one to
// four 32-bit words (a float, a double, a vec3). A texel holds four neighboring cells, and each
// word of a cell has its own layer. Texels fill the texture row by row.

namespace runnel {

class Storage {
public:
    static Array array(DType dtype, Shape shape, std::shared_ptr<gl::Buffer> buffer) {
        return {dtype, std::move(shape), std::move(buffer), false};
    }
    static Array array(DType dtype, Shape shape, std::shared_ptr<gl::Texture> texture) {
        return {dtype, std::move(shape), std::move(texture), true};
    }
    static void* memory_of(const Array& array) { return array.memory_.get(); }
};

/// Each throws an InputError if the array has the other kind of storage.
void require_buffer(const Array& array);
gl::Buffer& buffer_of(const Array& array);
gl::Texture& texture_of(const Array& array);

/// Gives `to` the elements of `from` without a copy, by exchanging the memory of their buffers.
/// That needs the same dtype and size, and `from` must be the only handle to its buffer; otherwise
/// this returns false, and changes nothing. `to` must not be a view of part of a larger array.
bool try_move_elements(const Array& from, const Array& to);

}  // namespace runnel
