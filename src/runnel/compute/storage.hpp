#pragma once

#include "runnel/compute/array.hpp"
#include "runnel/gl/memory.hpp"

// The OpenGL objects behind arrays. Packed elements are grouped into cells of one to four 32-bit
// words (a float, a double, a vec3). Texel t holds cells 4t to 4t + 3, layer w holds word w of
// each, and texels fill the texture row by row.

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

/// Each refuses an array that is stored the other way.
void require_buffer(const Array& array);
gl::Buffer& buffer_of(const Array& array);
gl::Texture& texture_of(const Array& array);

}  // namespace runnel
