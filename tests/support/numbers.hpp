#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

// References for the numbers that kernels make, written from their definitions.

namespace runnel::test {

/// Philox4x32-10, from its paper.
inline std::array<uint32_t, 4> philox(std::array<uint32_t, 4> counter,
                                      std::array<uint32_t, 2> key) {
    for (int round = 0; round < 10; ++round) {
        const uint64_t first = uint64_t{0xD2511F53} * counter[0];
        const uint64_t second = uint64_t{0xCD9E8D57} * counter[2];
        counter = {static_cast<uint32_t>(second >> 32U) ^ counter[1] ^ key[0],
                   static_cast<uint32_t>(second),
                   static_cast<uint32_t>(first >> 32U) ^ counter[3] ^ key[1],
                   static_cast<uint32_t>(first)};
        key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
    }
    return counter;
}

/// The IEEE half nearest to a finite value, with ties to even.
inline double nearest_half(double value) {
    const int last_place = std::max(value == 0 ? 0 : std::ilogb(value), -14) - 10;
    const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
    return std::abs(rounded) > 65504 ? std::copysign(INFINITY, value) : rounded;
}

}  // namespace runnel::test
