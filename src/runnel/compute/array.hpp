#pragma once

#include <memory>

#include "runnel/core/dtype.hpp"
#include "runnel/core/shape.hpp"

namespace runnel {

/// A typed, row-major array on a device. Copies are handles to the same memory.
/// It lives in a storage buffer, laid out as in NumPy, or packed in a texture.
class Array {
public:
    DType dtype() const { return dtype_; }
    const Shape& shape() const { return *shape_; }
    int64_t size() const { return size_; }
    int64_t bytes() const { return size_ * size_of(dtype_); }
    bool packed() const { return packed_; }

    /// The same memory under another shape.
    Array reshaped(Shape shape) const;
    /// Reinterprets a buffer's bytes, or a prefix of them, as elements of another type.
    Array viewed_as(DType dtype, Shape shape) const;
    bool shares_memory_with(const Array& other) const;
    /// True if another handle has the same memory.
    bool is_shared() const { return memory_.use_count() > 1; }
    /// A buffer's bytes as uint32, rounded up to whole words.
    Array as_words() const;

private:
    friend class Storage;

    Array(DType dtype, Shape shape, std::shared_ptr<void> memory, bool packed);

    DType dtype_;
    /// Shared, since each launch copies its arrays' handles several times.
    std::shared_ptr<const Shape> shape_;
    int64_t size_;
    std::shared_ptr<void> memory_;
    bool packed_;
};

}  // namespace runnel
