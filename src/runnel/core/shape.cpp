#include "runnel/core/shape.hpp"

#include "runnel/core/fail.hpp"

namespace runnel {

int64_t element_count(const Shape& shape) {
    constexpr int64_t max_elements = int64_t{1} << 56;
    // An overflow is no error yet, since a later length may be 0.
    int64_t count = 1;
    for (const int64_t length : shape) {
        if (length < 0) throw_input_error("shape {} has a negative length", describe(shape));
        if (__builtin_mul_overflow(count, length, &count)) count = max_elements + 1;
    }
    if (count > max_elements) throw_input_error("shape {} is too large", describe(shape));
    return count;
}

std::string describe(const Shape& shape) {
    return shape.empty() ? "a scalar" : format_text("{}", fmt::join(shape, "x"));
}

}  // namespace runnel
