#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

/// For an op that works in single precision. If `array` is float64, and rounding it would overflow
/// or leave nothing of it, that is a RunError when the device is next waited for.
void require_float_range(Device& device, std::string_view op, const Array& array);

}  // namespace runnel
