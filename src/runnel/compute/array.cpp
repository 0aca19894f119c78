#include "runnel/compute/array.hpp"

#include "runnel/compute/storage.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {

Array::Array(DType dtype, Shape shape, std::shared_ptr<void> memory, bool packed)
    : dtype_(dtype),
      shape_(std::make_shared<const Shape>(std::move(shape))),
      size_(element_count(*shape_)),
      memory_(std::move(memory)),
      packed_(packed) {}

Array Array::reshaped(Shape shape) const {
    if (element_count(shape) != size_) {
        throw_input_error("cannot reshape {} to {}", describe(*shape_), describe(shape));
    }
    Array view = *this;
    if (shape != *shape_) view.shape_ = std::make_shared<const Shape>(std::move(shape));
    return view;
}

Array Array::viewed_as(DType dtype, Shape shape) const {
    require_buffer(*this);
    Array view(dtype, std::move(shape), memory_, false);
    if (view.bytes() > bytes()) {
        throw_input_error("cannot view {} of {} as {} of {}", describe(*shape_), name_of(dtype_),
                          describe(view.shape()), name_of(dtype));
    }
    return view;
}

Array Array::as_words() const {
    require_buffer(*this);
    return {DType::uint32, {ceil_div(bytes(), 4)}, memory_, false};
}

bool Array::shares_memory_with(const Array& other) const {
    return memory_ == other.memory_;
}

}  // namespace runnel
