#pragma once

#include <cmath>
#include <span>

#include "runnel/core/number.hpp"

// The rules behind store_number(), as templates, so that a loop over many values can choose its
// types once and stay clear of long double arithmetic.

namespace runnel {

/// The cheapest floating-point type that holds every value, or part, of an `Element` exactly.
template <typename Element>
using ExactReal =
    std::conditional_t<std::is_integral_v<Element> && sizeof(Element) == 8, long double, double>;

/// Sets `element` to the value. Returns why it cannot hold the value, or null if it can.
template <typename Real, typename Element>
const char* narrow(std::complex<Real> value, Element& element) {
    const Real real = value.real();
    if constexpr (!std::is_arithmetic_v<Element>) {
        std::array<typename Element::value_type, 2> parts{};
        const char* first = narrow<Real>(real, parts[0]);
        const char* second = narrow<Real>(value.imag(), parts[1]);
        element = {parts[0], parts[1]};
        return first != nullptr ? first : second;
    } else if (value.imag() != 0) {
        return "has an imaginary part";
    } else if constexpr (std::is_integral_v<Element>) {
        using Limits = std::numeric_limits<Element>;
        // A double cannot hold the largest 64-bit integer, but it holds the next one.
        constexpr Real end = static_cast<Real>(uint64_t{1} << (Limits::digits - 1)) * 2;
        if (real < static_cast<Real>(Limits::min()) || real >= end) return "is out of range";
        if (std::isnan(real)) return "is not a whole number";
        element = static_cast<Element>(real);
        return static_cast<Real>(element) == real ? nullptr : "is not a whole number";
    } else {
        element = static_cast<Element>(real);
        return std::isinf(element) && !std::isinf(real) ? "is out of range" : nullptr;
    }
}

/// Does store_number() for each element of `from`, and raises `largest` to their largest_part().
/// Returns how many it stored: it stops at one that `to_dtype` cannot hold.
[[nodiscard]] int64_t store_numbers(std::span<const std::byte> from, DType from_dtype,
                                    std::byte* to, DType to_dtype, double& largest);

}  // namespace runnel
