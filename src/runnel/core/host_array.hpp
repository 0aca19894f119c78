#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "runnel/core/dtype.hpp"
#include "runnel/core/shape.hpp"

namespace runnel {

/// A dense, row-major array in host memory.
class HostArray {
public:
    /// An array of zeros.
    HostArray(DType dtype, Shape shape);

    template <typename T>
    HostArray(Shape shape, const std::vector<T>& elements)
        : HostArray(dtype_of<T>(), std::move(shape)) {
        require_size(static_cast<int64_t>(elements.size()));
        std::ranges::copy(elements, values<T>().begin());
    }

    DType dtype() const { return dtype_; }
    const Shape& shape() const { return shape_; }
    int64_t size() const { return element_count(shape_); }

    std::span<std::byte> bytes() { return bytes_; }
    std::span<const std::byte> bytes() const { return bytes_; }

    template <typename T>
    std::span<T> values() {
        require_dtype(dtype_of<T>());
        return {reinterpret_cast<T*>(bytes_.data()), bytes_.size() / sizeof(T)};
    }

    template <typename T>
    std::span<const T> values() const {
        require_dtype(dtype_of<T>());
        return {reinterpret_cast<const T*>(bytes_.data()), bytes_.size() / sizeof(T)};
    }

    /// Gives the same elements another shape.
    void reshape(Shape shape);

private:
    void require_dtype(DType wanted) const;
    void require_size(int64_t count) const;

    DType dtype_;
    Shape shape_;
    std::vector<std::byte> bytes_;
};

/// Converts the elements. Floats may round; a value that the new type cannot hold (a fraction as
/// an integer, an overflow, an imaginary part) is refused with its position.
HostArray convert(HostArray array, DType dtype);

}  // namespace runnel
