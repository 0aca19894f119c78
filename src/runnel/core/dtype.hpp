#pragma once

#include <complex>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace runnel {

enum class DType { float32, float64, int32, uint32, complex64 };

/// NumPy's name for the type.
std::string_view name_of(DType dtype);
DType parse_dtype(std::string_view name);
/// Bytes in one element.
int64_t size_of(DType dtype);
bool is_integer(DType dtype);

/// Throws if converting to `dtype` would turn every value into 0, given their `largest` magnitude.
/// Small values among larger ones may round to 0, as the tails of a Gaussian do.
void refuse_if_vanishing(double largest, DType dtype, std::string_view what = "value");

template <typename T>
constexpr DType dtype_of() {
    if constexpr (std::is_same_v<T, float>) {
        return DType::float32;
    } else if constexpr (std::is_same_v<T, double>) {
        return DType::float64;
    } else if constexpr (std::is_same_v<T, int32_t>) {
        return DType::int32;
    } else if constexpr (std::is_same_v<T, uint32_t>) {
        return DType::uint32;
    } else {
        static_assert(std::is_same_v<T, std::complex<float>>, "not a Runnel element type");
        return DType::complex64;
    }
}

/// Calls `visitor` with a zero of the C++ type that `dtype` stands for.
template <typename Visitor>
decltype(auto) visit_dtype(DType dtype, Visitor&& visitor) {
    switch (dtype) {
        case DType::float32: return visitor(float{});
        case DType::float64: return visitor(double{});
        case DType::int32: return visitor(int32_t{});
        case DType::uint32: return visitor(uint32_t{});
        case DType::complex64: break;
    }
    return visitor(std::complex<float>{});
}

}  // namespace runnel
