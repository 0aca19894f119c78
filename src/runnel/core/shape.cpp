#include "runnel/core/shape.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"

namespace runnel {

int64_t element_count(const Shape& shape) {
    constexpr int64_t most_elements = int64_t{1} << 56;
    if (std::ranges::any_of(shape, [](int64_t length) { return length < 0; })) {
        refuse("shape {} has a negative length", describe(shape));
    }
    if (std::ranges::count(shape, 0) > 0) return 0;
    int64_t count = 1;
    for (const int64_t length : shape) {
        if (length > most_elements / count) refuse("shape {} is too large", describe(shape));
        count *= length;
    }
    return count;
}

std::string describe(const Shape& shape) {
    return shape.empty() ? "a scalar" : format_text("{}", fmt::join(shape, "x"));
}

}  // namespace runnel
