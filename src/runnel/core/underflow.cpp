#include "runnel/core/underflow.hpp"

#include <algorithm>
#include <limits>

#include "runnel/core/fail.hpp"

namespace runnel {

void refuse_if_vanishing(double largest, DType dtype, std::string_view what) {
    // GPUs may flush anything below the smallest normal float to 0.
    constexpr float smallest = std::numeric_limits<float>::min();
    const bool is_single = dtype == DType::float32 || dtype == DType::complex64;
    if (!is_single || largest == 0 || static_cast<float>(std::min(largest, 1.0)) >= smallest)
        return;
    throw_input_error(
        "cannot convert to {}: every {} would become 0, since the largest is {:g} and that type "
        "starts at {:.2g}; change the units, or use doubles",
        name_of(dtype), what, largest, smallest);
}

}  // namespace runnel
