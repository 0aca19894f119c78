#pragma once

#include "runnel/ops/kernel/axis_view.hpp"

// Argument checks that the solvers share. Each message starts with `op`.

namespace runnel {

void require_between(std::string_view op, std::string_view name, int64_t value, int64_t min,
                     int64_t max);

/// The dtype to compute in: float32 for float32, and float64 for the other real types.
DType real_dtype_for(std::string_view op, const Array& array);

/// Waits for the device, and throws an InputError naming the row of any NaN or infinity.
void require_finite(Device& device, std::string_view op, std::string_view name, const Array& array);
/// The same, for real numbers that are harmless to compute with even if they are not finite. In
/// work that repeats it does not wait, and the next wait for the device throws a RunError.
void watch_finite(Device& device, std::string_view op, std::string_view name, const Array& array);

}  // namespace runnel
