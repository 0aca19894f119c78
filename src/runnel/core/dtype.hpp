#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace runnel {

/// NumPy's element types. They take as many bytes on the device as on the host.
enum class DType : uint8_t {
    boolean,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
    float32,
    float64,
    complex64,
    complex128
};

/// The C++ type of each dtype, in the same order.
using ElementTypes =
    std::tuple<bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
               float, double, std::complex<float>, std::complex<double>>;
constexpr size_t dtype_count = std::tuple_size_v<ElementTypes>;

/// A cast is of the "same kind", in NumPy's sense, unless it goes to an earlier kind.
enum class DTypeKind : uint8_t { boolean, unsigned_integer, signed_integer, real, complex };

struct DTypeInfo {
    std::string_view name;
    DTypeKind kind;
    int64_t bytes;
    /// The type of a value in a kernel. GLSL 4.3 has only 32-bit integers, so narrower ones widen
    /// as they are loaded, and a 64-bit one is a pair of words with the low word first.
    std::string_view glsl;
};

inline constexpr std::array<DTypeInfo, dtype_count> dtype_table{{
    {"bool", DTypeKind::boolean, 1, "uint"},
    {"int8", DTypeKind::signed_integer, 1, "int"},
    {"int16", DTypeKind::signed_integer, 2, "int"},
    {"int32", DTypeKind::signed_integer, 4, "int"},
    {"int64", DTypeKind::signed_integer, 8, "ivec2"},
    {"uint8", DTypeKind::unsigned_integer, 1, "uint"},
    {"uint16", DTypeKind::unsigned_integer, 2, "uint"},
    {"uint32", DTypeKind::unsigned_integer, 4, "uint"},
    {"uint64", DTypeKind::unsigned_integer, 8, "uvec2"},
    {"float32", DTypeKind::real, 4, "float"},
    {"float64", DTypeKind::real, 8, "double"},
    {"complex64", DTypeKind::complex, 8, "vec2"},
    {"complex128", DTypeKind::complex, 16, "dvec2"},
}};

constexpr const DTypeInfo& info_of(DType dtype) {
    return dtype_table[static_cast<size_t>(dtype)];
}
/// NumPy's name for the type.
constexpr std::string_view name_of(DType dtype) {
    return info_of(dtype).name;
}
/// Bytes in one element.
constexpr int64_t size_of(DType dtype) {
    return info_of(dtype).bytes;
}
constexpr DTypeKind kind_of(DType dtype) {
    return info_of(dtype).kind;
}
/// As in NumPy, a bool is not an integer.
constexpr bool is_integer(DType dtype) {
    return kind_of(dtype) == DTypeKind::signed_integer ||
           kind_of(dtype) == DTypeKind::unsigned_integer;
}
constexpr bool is_64_bit_integer(DType dtype) {
    return is_integer(dtype) && size_of(dtype) == 8;
}
constexpr bool is_complex(DType dtype) {
    return kind_of(dtype) == DTypeKind::complex;
}
/// True for the real and complex floating-point types.
constexpr bool is_inexact(DType dtype) {
    return kind_of(dtype) >= DTypeKind::real;
}

DType parse_dtype(std::string_view name);
/// The dtype of this kind whose elements take `bytes`, which must exist.
DType dtype_with(DTypeKind kind, int64_t bytes);
/// The dtype of the sum of two arrays, by NumPy's rules.
DType promoted(DType a, DType b);
/// The dtype of a complex number's parts. Any other dtype is returned as it is.
DType real_dtype(DType dtype);
/// The smallest complex dtype that `dtype` promotes to.
DType complex_dtype(DType dtype);
/// int32 or uint32 for a dtype that is narrower than a word. Any other is returned as it is.
DType word_dtype(DType dtype);

/// Throws if converting to `dtype` would turn every value into 0, given their `largest` magnitude.
/// Small values among larger ones may round to 0, as the tails of a Gaussian do.
void refuse_if_vanishing(double largest, DType dtype, std::string_view what = "value");

template <typename T, size_t index = 0>
constexpr DType dtype_of() {
    static_assert(index < dtype_count, "not a Runnel element type");
    if constexpr (std::is_same_v<T, std::tuple_element_t<index, ElementTypes>>) {
        return static_cast<DType>(index);
    } else {
        return dtype_of<T, index + 1>();
    }
}

/// Calls `visitor` with a zero of the C++ type that `dtype` stands for.
template <size_t index = 0, typename Visitor>
decltype(auto) visit_dtype(DType dtype, Visitor&& visitor) {
    if constexpr (index + 1 < dtype_count) {
        if (static_cast<size_t>(dtype) != index) return visit_dtype<index + 1>(dtype, visitor);
    }
    return visitor(std::tuple_element_t<index, ElementTypes>{});
}

}  // namespace runnel
