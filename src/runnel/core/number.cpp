#include "runnel/core/number.hpp"

#include <cmath>
#include <cstring>

#include "runnel/core/conversion.hpp"
#include "runnel/core/format.hpp"

namespace runnel {
namespace {

template <typename Element>
std::complex<ExactReal<Element>> load_exactly(const std::byte* element) {
    if constexpr (std::is_same_v<Element, bool>) {
        // Any byte but 0 is true, and loading such a byte as a C++ bool would be undefined.
        return *element != std::byte{0} ? 1 : 0;
    } else {
        Element value{};
        std::memcpy(static_cast<void*>(&value), element, sizeof value);
        return std::complex<ExactReal<Element>>(value);
    }
}

template <typename From, typename To>
int64_t store_each(std::span<const std::byte> from, std::byte* to, double& largest) {
    const size_t count = from.size() / sizeof(From);
    double largest_here = largest;
    size_t index = 0;
    for (; index < count; ++index) {
        const auto value = load_exactly<From>(&from[index * sizeof(From)]);
        To element{};
        if (narrow(value, element) != nullptr) break;
        std::memcpy(to + index * sizeof element, &element, sizeof element);
        largest_here = std::max<double>(largest_here,
                                        std::max(std::abs(value.real()), std::abs(value.imag())));
    }
    largest = largest_here;
    return static_cast<int64_t>(index);
}

std::string describe_part(long double value) {
    const auto rounded = static_cast<double>(value);
    const bool is_long_integer = std::abs(value) > 0x1p53L && std::abs(value) < 0x1p64L;
    if (!is_long_integer) return format_text("{}", rounded);
    return format_text("{}{}", value < 0 ? "-" : "", static_cast<uint64_t>(std::abs(value)));
}

}  // namespace

Number load_number(DType dtype, const std::byte* element) {
    return visit_dtype(
        dtype, [&]<typename Element>(Element) { return Number(load_exactly<Element>(element)); });
}

const char* store_number(Number value, DType dtype, std::byte* element) {
    return visit_dtype(dtype, [&](auto narrowed) {
        const char* obstacle = narrow(value, narrowed);
        std::memcpy(element, &narrowed, sizeof narrowed);
        return obstacle;
    });
}

int64_t store_numbers(std::span<const std::byte> from, DType from_dtype, std::byte* to,
                      DType to_dtype, double& largest) {
    const auto store = visit_dtype(from_dtype, [&]<typename From>(From) {
        return visit_dtype(to_dtype, []<typename To>(To) { return &store_each<From, To>; });
    });
    return store(from, to, largest);
}

std::string describe_number(Number value) {
    if (value.imag() == 0) return describe_part(value.real());
    return format_text("{}{:+}j", describe_part(value.real()), static_cast<double>(value.imag()));
}

}  // namespace runnel
