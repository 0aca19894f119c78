#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace runnel {

/// Axis lengths in NumPy order: the last axis is contiguous. No axes means one element.
using Shape = std::vector<int64_t>;

/// The product of the lengths. Throws if one is negative, or the size in bytes would overflow.
int64_t element_count(const Shape& shape);

/// A shape for messages: "3x4", or "a scalar".
std::string describe(const Shape& shape);

constexpr int64_t ceil_div(int64_t value, int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr int64_t round_up(int64_t value, int64_t multiple) {
    return ceil_div(value, multiple) * multiple;
}

}  // namespace runnel
