#include "runnel/core/dtype.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr std::array<std::string_view, 5> dtype_names{"float32", "float64", "int32", "uint32",
                                                      "complex64"};

}  // namespace

std::string_view name_of(DType dtype) {
    return dtype_names.at(static_cast<size_t>(dtype));
}

DType parse_dtype(std::string_view name) {
    for (size_t index = 0; index < dtype_names.size(); ++index) {
        if (dtype_names[index] == lower_case(name)) return static_cast<DType>(index);
    }
    throw_input_error("unknown dtype '{}'; choose from {}", name, fmt::join(dtype_names, ", "));
}

int64_t size_of(DType dtype) {
    return visit_dtype(dtype, [](auto zero) { return static_cast<int64_t>(sizeof zero); });
}

bool is_integer(DType dtype) {
    return dtype == DType::int32 || dtype == DType::uint32;
}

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
