#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

/// If `array` has double precision and its largest value would overflow or underflow a float, the
/// next wait for the device throws a RunError with this message.
void check_float_range(Device& device, const Array& array, std::string message);

/// The same, for the input of an op that works in single precision.
void require_float_range(Device& device, std::string_view op, const Array& array);

}  // namespace runnel
