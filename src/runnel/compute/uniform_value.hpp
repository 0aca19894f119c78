#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

namespace runnel {

/// A number or short vector for a uniform. Integers can set an int or uint, and reals a float or
/// double.
struct UniformValue {
    enum class Kind { real, integer, boolean };

    template <typename T>
    requires std::is_arithmetic_v<T> UniformValue(T value) : UniformValue(std::array{value}) {}

    template <typename T, size_t N>
    UniformValue(const std::array<T, N>& values)
        : kind(std::is_same_v<T, bool> ? Kind::boolean
               : std::is_integral_v<T> ? Kind::integer
                                       : Kind::real),
          count(N) {
        static_assert(N <= 4);
        for (size_t index = 0; index < N; ++index) {
            components[index] = static_cast<double>(values[index]);
        }
    }

    Kind kind;
    int count;
    std::array<double, 4> components{};
};

}  // namespace runnel
