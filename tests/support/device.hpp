#pragma once

#include <random>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"

namespace runnel::test {

/// The device that all test cases of a program share. RUNNEL_STRICT applies to it.
inline Device& device() {
    // Never destroyed: at exit the driver may already be gone.
    static auto* shared = new Device;
    return *shared;
}

/// Whether `auto` packs a sketch's fields, if it may.
inline bool draws_by_default() {
    return device().engine().capabilities().software && !device().engine().strict();
}

inline constexpr std::array all_backends{Backend::fragment, Backend::compute, Backend::automatic};

/// Seeded values between -1 and 1.
template <typename T>
HostArray random_array(const Shape& shape, unsigned seed) {
    HostArray array(dtype_of<T>(), shape);
    std::mt19937 engine(seed);
    for (T& value : array.values<T>()) value = static_cast<T>(engine()) / T{1U << 31U} - 1;
    return array;
}

inline bool same_bits(const HostArray& a, const HostArray& b) {
    return a.dtype() == b.dtype() && a.shape() == b.shape() &&
           std::ranges::equal(a.bytes(), b.bytes());
}

}  // namespace runnel::test
