#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace runnel::test {

using DoublePairs = std::vector<std::array<double, 2>>;

/// Ties, ends of ranges and special values, in every pairing and with every sign.
inline DoublePairs special_pairs() {
    using Limits = std::numeric_limits<double>;
    const std::vector<double> edges{0,
                                    0.25,
                                    0.5,
                                    0.75,
                                    1,
                                    1.5,
                                    2,
                                    2.5,
                                    3,
                                    0x1p31,
                                    0x1p32,
                                    0x1p52,
                                    0x1p52 - 0.5,
                                    0x1p52 + 1,
                                    0x1p53,
                                    0x1p-126,
                                    0x1p-149,
                                    0x1p-150,
                                    0x1.8p-150,
                                    0x1.ffffffp127,
                                    0x1p128,
                                    std::nextafter(0.5, 0.0),
                                    std::nextafter(0.5, 1.0),
                                    std::nextafter(1.0, 0.0),
                                    std::nextafter(1.0, 2.0),
                                    Limits::denorm_min(),
                                    3 * Limits::denorm_min(),
                                    Limits::min() - Limits::denorm_min(),
                                    Limits::min(),
                                    Limits::max(),
                                    Limits::infinity(),
                                    Limits::quiet_NaN()};
    DoublePairs pairs;
    for (const double a : edges) {
        for (const double b : edges)
            pairs.insert(pairs.end(), {{a, b}, {-a, b}, {a, -b}, {-a, -b}});
    }
    return pairs;
}

/// Whether the two have the same bits, or are both NaN.
inline bool is_same_double(double a, double b) {
    return std::isnan(a) ? std::isnan(b) : std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b);
}

}  // namespace runnel::test
