#pragma once

#include "runnel/ops/array/ndarray.hpp"

namespace runnel {

/// NumPy's `ufunc.at`, for "add", "subtract", "multiply", "minimum" and "maximum". It applies the
/// function in place, once for each of the int32 `positions`, which are counted as in
/// `NdArray::gather` and may repeat. The values broadcast to the positions' shape.
///
/// The values for one position are combined first, in a fixed order, and floats in float64. It
/// waits for the device.
void apply_at(const NdArray& target, std::string_view function, const Array& positions,
              const Operand& values);

}  // namespace runnel
