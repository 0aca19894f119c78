#include "runnel/core/shape.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"

namespace runnel {

int64_t element_count(const Shape& shape) {
    constexpr int64_t max_elements = int64_t{1} << 56;
    if (std::ranges::any_of(shape, [](int64_t length) { return length < 0; })) {
        throw_input_error("shape {} has a negative length", describe(shape));
    }
    if (std::ranges::count(shape, 0) > 0) return 0;
    int64_t count = 1;
    for (const int64_t length : shape) {
        if (length > max_elements / count)
            throw_input_error("shape {} is too large", describe(shape));
        count *= length;
    }
    return count;
}

std::string describe(const Shape& shape) {
    return shape.empty() ? "a scalar" : format_text("{}", fmt::join(shape, "x"));
}

}  // namespace runnel
