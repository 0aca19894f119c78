#pragma once

#include <cmath>
#include <cstring>
#include <limits>

#include "runnel/core/host_array.hpp"

namespace runnel {

/// Fills an array an element at a time, so that a reader never holds a copy in the file's type.
class ArrayBuilder {
public:
    /// Starts with zeros. Refuses an array larger than the machine's memory.
    ArrayBuilder(DType dtype, const Shape& shape);

    /// Stores an element. Returns false if the dtype cannot hold it; refuse_value() says why.
    [[nodiscard]] bool set(int64_t index, Number value) {
        largest_ = std::max(largest_, largest_part(value));
        const DType dtype = array_.dtype();
        return store_number(value, dtype, array_.bytes().data() + index * size_of(dtype)) ==
               nullptr;
    }

    [[noreturn]] void refuse_value(Number value, const std::string& place) const;

    /// Returns the array. Throws if every value is too small for the dtype.
    HostArray finish() {
        refuse_if_vanishing(largest_, array_.dtype());
        return std::move(array_);
    }

private:
    HostArray array_;
    double largest_ = 0;
};

/// Calls `visitor` with the elements, as a span of their own type. The array must not be complex.
template <typename Visitor>
void visit_real_values(const HostArray& array, const Visitor& visitor) {
    visit_dtype(array.dtype(), [&]<typename Element>(Element) {
        if constexpr (std::is_arithmetic_v<Element>) visitor(array.values<Element>());
    });
}

}  // namespace runnel
