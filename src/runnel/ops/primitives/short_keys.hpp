#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

/// A faster `argsort` for a 1-D array of uint32 keys that are all below 2^`bits`.
Array argsort_low_bits(Device& device, const Array& keys, int bits);

}  // namespace runnel
