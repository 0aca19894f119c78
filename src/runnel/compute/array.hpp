#pragma once

#include <memory>

#include "runnel/core/dtype.hpp"
#include "runnel/core/shape.hpp"
#include "runnel/gl/memory.hpp"

namespace runnel {

/// A typed, row-major array on a device. Copies are handles to the same memory.
///
/// It lives in a storage buffer, laid out as in NumPy, or packed in a texture. Packed elements are
/// grouped into cells of one to four 32-bit words (a float, a double, a vec3). Texel t holds
/// cells 4t to 4t + 3, layer w holds word w of each, and texels fill the texture row by row.
class Array {
public:
    Array(DType dtype, Shape shape, std::shared_ptr<gl::Buffer> buffer);
    Array(DType dtype, Shape shape, std::shared_ptr<gl::Texture> texture);

    DType dtype() const { return dtype_; }
    const Shape& shape() const { return shape_; }
    int64_t size() const { return size_; }
    int64_t bytes() const { return size_ * size_of(dtype_); }
    bool packed() const { return texture_ != nullptr; }

    /// The same memory under another shape.
    Array reshaped(Shape shape) const;
    /// The same bytes of a buffer, or the first of them, as other elements.
    Array viewed_as(DType dtype, Shape shape) const;
    bool shares_memory_with(const Array& other) const;

    /// Each refuses an array that is stored the other way.
    gl::Buffer& buffer() const;
    gl::Texture& texture() const;

private:
    DType dtype_;
    Shape shape_;
    int64_t size_;
    std::shared_ptr<gl::Buffer> buffer_;
    std::shared_ptr<gl::Texture> texture_;
};

}  // namespace runnel
