#include "runnel/core/dtype.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {

DType parse_dtype(std::string_view name) {
    const std::string wanted = lower_case(name);
    const auto found = std::ranges::find(dtype_table, wanted, &DTypeInfo::name);
    if (found != dtype_table.end()) return static_cast<DType>(found - dtype_table.begin());
    std::array<std::string_view, dtype_count> names;
    std::ranges::transform(dtype_table, names.begin(), &DTypeInfo::name);
    throw_input_error("unknown dtype '{}'; choose from {}", name, fmt::join(names, ", "));
}

DType dtype_with(DTypeKind kind, int64_t bytes) {
    const auto found = std::ranges::find_if(dtype_table, [&](const DTypeInfo& info) {
        return info.kind == kind && info.bytes == bytes;
    });
    return static_cast<DType>(found - dtype_table.begin());
}

DType promoted(DType a, DType b) {
    if (a == b) return a;
    if (kind_of(a) > kind_of(b)) std::swap(a, b);
    if (a == DType::boolean) return b;
    if (kind_of(a) == kind_of(b)) return size_of(a) > size_of(b) ? a : b;
    // The type that holds every value of an integer type of another kind is twice as wide.
    const int64_t needed = is_integer(a) ? 2 * size_of(a) : size_of(a);
    const int64_t bytes = std::max(needed, size_of(real_dtype(b)));
    if (is_complex(b)) return bytes > 4 ? DType::complex128 : DType::complex64;
    return bytes > 8 ? DType::float64 : dtype_with(kind_of(b), bytes);
}

DType real_dtype(DType dtype) {
    return is_complex(dtype) ? dtype_with(DTypeKind::real, size_of(dtype) / 2) : dtype;
}

DType complex_dtype(DType dtype) {
    return promoted(dtype, DType::complex64);
}

DType word_dtype(DType dtype) {
    if (size_of(dtype) >= 4) return dtype;
    return kind_of(dtype) == DTypeKind::signed_integer ? DType::int32 : DType::uint32;
}

void refuse_if_vanishing(double largest, DType dtype, std::string_view what) {
    // GPUs may flush anything below the smallest normal float to 0.
    constexpr float smallest = std::numeric_limits<float>::min();
    const bool is_single = real_dtype(dtype) == DType::float32;
    if (!is_single || largest == 0 || static_cast<float>(std::min(largest, 1.0)) >= smallest)
        return;
    throw_input_error(
        "cannot convert to {}: every {} would become 0, since the largest is {:g} and that type "
        "starts at {:.2g}; change the units, or use doubles",
        name_of(dtype), what, largest, smallest);
}

}  // namespace runnel
