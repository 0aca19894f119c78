#pragma once

#include <cmath>
#include <cstring>

#include "runnel/core/conversion.hpp"
#include "runnel/core/host_array.hpp"

namespace runnel {

/// Fills an array an element at a time, so that a reader never holds a copy in the file's type.
class ArrayBuilder {
public:
    /// Starts with zeros. Refuses an array larger than the machine's memory. If this is a
    /// part of a larger array, its `first_row` there gives messages the true positions.
    ArrayBuilder(DType dtype, const Shape& shape, int64_t first_row = 0);

    DType dtype() const { return array_.dtype(); }
    /// The elements, for a reader that needs no conversion.
    std::span<std::byte> bytes() { return array_.bytes(); }

    /// Stores an element. Returns false if the dtype cannot hold it; refuse_value() says why.
    template <typename Real>
    [[nodiscard]] bool set(int64_t index, Real real, Real imaginary = 0) {
        largest_ = std::max<double>(largest_, std::max(std::abs(real), std::abs(imaginary)));
        return visit_dtype(array_.dtype(), [&](auto element) {
            if (narrow<Real>({real, imaginary}, element) != nullptr) return false;
            std::memcpy(array_.bytes().data() + index * sizeof element, &element, sizeof element);
            return true;
        });
    }

    /// Stores elements of `dtype` from index `first` on. Returns how many it could hold.
    [[nodiscard]] int64_t set_all(int64_t first, std::span<const std::byte> elements, DType dtype) {
        std::byte* target = array_.bytes().data() + first * size_of(array_.dtype());
        if (dtype != array_.dtype())
            return store_numbers(elements, dtype, target, array_.dtype(), largest_);
        std::ranges::copy(elements, target);
        return std::ssize(elements) / size_of(dtype);
    }

    /// As `set_all`, but it refuses a value that the dtype cannot hold, and gives its position.
    void store_all(int64_t first, std::span<const std::byte> elements, DType dtype);

    [[noreturn]] void refuse_value(Number value, const std::string& place) const;

    /// Returns the array. Throws if every value is too small for the dtype.
    HostArray finish() {
        refuse_if_vanishing(largest_, array_.dtype());
        return std::move(array_);
    }

    /// For a part of an array: the largest converted value, and the values without that check.
    double largest() const { return largest_; }
    HostArray take() { return std::move(array_); }

private:
    HostArray array_;
    int64_t first_row_;
    double largest_ = 0;
};

/// The number that `text` spells, which was parsed as `rounded`, with every digit of a 64-bit
/// integer.
long double unrounded(std::string_view text, double rounded);

/// Calls `visitor` with the elements, as a span of their own type, or of the bytes 0 and 1 for
/// bools. The array must not be complex.
template <typename Visitor>
void visit_real_values(const HostArray& array, const Visitor& visitor) {
    visit_dtype(array.dtype(), [&]<typename Element>(Element) {
        if constexpr (std::is_same_v<Element, bool>) {
            visitor(std::span(reinterpret_cast<const uint8_t*>(array.bytes().data()),
                              array.bytes().size()));
        } else if constexpr (std::is_arithmetic_v<Element>) {
            visitor(array.values<Element>());
        }
    });
}

}  // namespace runnel
