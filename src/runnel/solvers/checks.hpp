#pragma once

#include "runnel/compute/engine.hpp"

// What the solvers share in checking their arguments. `op` starts each message.

namespace runnel {

void require_between(std::string_view op, std::string_view name, int64_t value, int64_t least,
                     int64_t most);

/// float32 for float32, and float64 for the other real types.
DType real_dtype_for(std::string_view op, const Array& array);

/// Waits for the device, and refuses a NaN or an infinity with its row.
void require_finite(Device& device, std::string_view op, std::string_view name, const Array& array);

/// The value of a real array of one element. It waits for the device.
double number_in(Device& device, const Array& scalar);

}  // namespace runnel
