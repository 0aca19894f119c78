#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "runnel/core/number.hpp"
#include "runnel/core/shape.hpp"

namespace runnel {

/// A dense, row-major array in host memory.
class HostArray {
public:
    /// An array of zeros.
    HostArray(DType dtype, Shape shape);
    HostArray(const HostArray& other);
    HostArray(HostArray&&) noexcept = default;
    HostArray& operator=(const HostArray& other) { return *this = HostArray(other); }
    HostArray& operator=(HostArray&&) noexcept = default;

    template <typename T>
    HostArray(Shape shape, const std::vector<T>& elements)
        : HostArray(dtype_of<T>(), std::move(shape)) {
        require_size(static_cast<int64_t>(elements.size()));
        std::ranges::copy(elements, values<T>().begin());
    }

    DType dtype() const { return dtype_; }
    const Shape& shape() const { return shape_; }
    int64_t size() const { return element_count(shape_); }

    std::span<std::byte> bytes() { return {memory_.get(), byte_count()}; }
    std::span<const std::byte> bytes() const { return {memory_.get(), byte_count()}; }

    template <typename T>
    std::span<T> values() {
        require_dtype(dtype_of<T>());
        return {reinterpret_cast<T*>(memory_.get()), byte_count() / sizeof(T)};
    }

    template <typename T>
    std::span<const T> values() const {
        require_dtype(dtype_of<T>());
        return {reinterpret_cast<const T*>(memory_.get()), byte_count() / sizeof(T)};
    }

    /// The element at this flat index, whatever the dtype.
    Number number_at(int64_t index) const {
        return load_number(dtype_, memory_.get() + index * size_of(dtype_));
    }

    /// Gives the same elements another shape.
    void reshape(Shape shape);

private:
    size_t byte_count() const { return memory_ ? byte_count_ : 0; }
    void require_dtype(DType wanted) const;
    void require_size(int64_t count) const;

    DType dtype_;
    Shape shape_;
    size_t byte_count_;
    std::shared_ptr<std::byte> memory_;
};

/// Converts the elements. Floats may round; a value that the new type cannot hold (a fraction as
/// an integer, an overflow, an imaginary part) is refused with its position. So are values that
/// would all become 0.
HostArray convert(HostArray array, DType dtype);

}  // namespace runnel
