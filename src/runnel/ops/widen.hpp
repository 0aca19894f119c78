#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

/// A real array as float64, in a storage buffer. One that is so already is returned as it is.
Array widen(Device& device, const Array& array);

}  // namespace runnel
