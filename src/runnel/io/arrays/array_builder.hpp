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
    [[nodiscard]] bool set(int64_t index, std::complex<double> value) {
        largest_ = std::max({largest_, std::abs(value.real()), std::abs(value.imag())});
        return visit_dtype(array_.dtype(), [&]<typename Element>(Element element) {
            if (!narrow(value, element)) return false;
            std::memcpy(array_.bytes().data() + index * sizeof element, &element, sizeof element);
            return true;
        });
    }

    [[noreturn]] void refuse_value(std::complex<double> value, const std::string& place) const;

    /// Returns the array. Throws if every value is too small for the dtype.
    HostArray finish() {
        refuse_if_vanishing(largest_, array_.dtype());
        return std::move(array_);
    }

private:
    template <typename Element>
    static bool narrow(std::complex<double> value, Element& element) {
        const double real = value.real();
        if constexpr (std::is_integral_v<Element>) {
            using Limits = std::numeric_limits<Element>;
            if (!(real >= Limits::min() && real <= Limits::max())) return false;
            element = static_cast<Element>(real);
            return element == real && value.imag() == 0;
        } else if constexpr (std::is_floating_point_v<Element>) {
            element = static_cast<Element>(real);
            return std::isinf(element) == std::isinf(real) && value.imag() == 0;
        } else {
            float narrow_real = 0;
            float narrow_imag = 0;
            const bool fits = narrow(real, narrow_real) && narrow(value.imag(), narrow_imag);
            element = {narrow_real, narrow_imag};
            return fits;
        }
    }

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
