#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>

#include "runnel/core/dtype.hpp"

// The one way in which the host converts a value from one dtype to another.

namespace runnel {

/// Holds an element of any dtype exactly, which a double cannot do for 64-bit integers.
using Number = std::complex<long double>;
static_assert(std::numeric_limits<long double>::digits >= 64);

Number load_number(DType dtype, const std::byte* element);

/// Stores the value as an element of `dtype`; a float may round. If the dtype cannot hold it, this
/// returns the reason, such as "is out of range", and otherwise null.
[[nodiscard]] const char* store_number(Number value, DType dtype, std::byte* element);

/// The larger magnitude of the two parts, as `refuse_if_vanishing` takes it.
inline double largest_part(Number value) {
    return static_cast<double>(std::max(std::abs(value.real()), std::abs(value.imag())));
}

/// The value for a message: "3", "0.1" or "1+2j".
std::string describe_number(Number value);

}  // namespace runnel
