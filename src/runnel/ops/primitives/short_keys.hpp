#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

/// `argsort` for uint32 keys of one axis that are all below 2^`bits`, which takes fewer passes.
Array argsort_low_bits(Device& device, const Array& keys, int bits);

}  // namespace runnel
