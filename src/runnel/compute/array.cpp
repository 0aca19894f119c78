#include "runnel/compute/array.hpp"

#include "runnel/core/fail.hpp"

namespace runnel {

Array::Array(DType dtype, Shape shape, std::shared_ptr<gl::Buffer> buffer)
    : dtype_(dtype),
      shape_(std::move(shape)),
      size_(element_count(shape_)),
      buffer_(std::move(buffer)) {}

Array::Array(DType dtype, Shape shape, std::shared_ptr<gl::Texture> texture)
    : dtype_(dtype),
      shape_(std::move(shape)),
      size_(element_count(shape_)),
      texture_(std::move(texture)) {}

Array Array::reshaped(Shape shape) const {
    if (element_count(shape) != size_) {
        refuse("cannot reshape {} to {}", describe(shape_), describe(shape));
    }
    Array view = *this;
    view.shape_ = std::move(shape);
    return view;
}

Array Array::viewed_as(DType dtype, Shape shape) const {
    buffer();
    Array view(dtype, std::move(shape), buffer_);
    if (view.bytes() > bytes()) {
        refuse("cannot view {} of {} as {} of {}", describe(shape_), name_of(dtype_),
               describe(view.shape_), name_of(dtype));
    }
    return view;
}

bool Array::shares_memory_with(const Array& other) const {
    return buffer_ == other.buffer_ && texture_ == other.texture_;
}

gl::Buffer& Array::buffer() const {
    if (!buffer_) refuse("the array is packed in a texture, where a storage buffer is needed");
    return *buffer_;
}

gl::Texture& Array::texture() const {
    if (!texture_) refuse("the array is in a storage buffer, where a packed texture is needed");
    return *texture_;
}

}  // namespace runnel
