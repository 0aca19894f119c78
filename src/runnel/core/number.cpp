#include "runnel/core/number.hpp"

#include <cmath>
#include <cstring>

#include "runnel/core/format.hpp"

namespace runnel {
namespace {

template <typename Element>
const char* narrow_part(long double value, Element& element) {
    if constexpr (std::is_integral_v<Element>) {
        using Limits = std::numeric_limits<Element>;
        if (std::isnan(value)) return "is not a whole number";
        if (value < Limits::min() || value > Limits::max()) return "is out of range";
        element = static_cast<Element>(value);
        return element == value ? nullptr : "is not a whole number";
    } else {
        element = static_cast<Element>(value);
        return std::isinf(element) == std::isinf(value) ? nullptr : "is out of range";
    }
}

template <typename Element>
const char* narrow_number(Number value, Element& element) {
    if constexpr (std::is_arithmetic_v<Element>) {
        return value.imag() != 0 ? "has an imaginary part" : narrow_part(value.real(), element);
    } else {
        std::array<typename Element::value_type, 2> parts{};
        const char* real = narrow_part(value.real(), parts[0]);
        const char* imaginary = narrow_part(value.imag(), parts[1]);
        element = {parts[0], parts[1]};
        return real != nullptr ? real : imaginary;
    }
}

std::string describe_part(long double value) {
    const auto rounded = static_cast<double>(value);
    const bool is_long_integer = std::abs(value) > 0x1p53L && std::abs(value) < 0x1p64L;
    if (!is_long_integer) return format_text("{}", rounded);
    return format_text("{}{}", value < 0 ? "-" : "", static_cast<uint64_t>(std::abs(value)));
}

}  // namespace

Number load_number(DType dtype, const std::byte* element) {
    // Any byte but 0 is true, and loading such a byte as a C++ bool would be undefined.
    if (dtype == DType::boolean) return *element != std::byte{0} ? 1 : 0;
    return visit_dtype(dtype, [&](auto value) {
        std::memcpy(static_cast<void*>(&value), element, sizeof value);
        return Number(value);
    });
}

const char* store_number(Number value, DType dtype, std::byte* element) {
    return visit_dtype(dtype, [&](auto narrow) {
        const char* obstacle = narrow_number(value, narrow);
        std::memcpy(element, &narrow, sizeof narrow);
        return obstacle;
    });
}

std::string describe_number(Number value) {
    if (value.imag() == 0) return describe_part(value.real());
    return format_text("{}{:+}j", describe_part(value.real()), static_cast<double>(value.imag()));
}

}  // namespace runnel
