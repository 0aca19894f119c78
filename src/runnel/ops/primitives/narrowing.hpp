#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

/// Checks the input of a single-precision op. If `array` is float64 and its largest value would
/// overflow or underflow a float, the next wait for the device throws a RunError.
void require_float_range(Device& device, std::string_view op, const Array& array);

}  // namespace runnel
