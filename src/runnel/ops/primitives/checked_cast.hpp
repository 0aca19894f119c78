#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

/// convert() for an array on the device, with the same errors, which start with `subject`. It waits
/// for the device if `dtype` might not hold a value. An array of that dtype is returned as it is.
Array checked_cast(Device& device, const Array& array, DType dtype, std::string_view subject);

}  // namespace runnel
