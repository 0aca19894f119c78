#pragma once

#include "runnel/ops/array/ndarray.hpp"

namespace runnel {

/// A new array with the value, cast and broadcast, in every element.
NdArray full(Device& device, DType dtype, const Shape& shape, Operand value);

/// Joins arrays along an existing axis, in the dtype that they promote to.
NdArray concatenate(const std::vector<NdArray>& arrays, int axis = 0);

/// Moves the elements along each axis by its shift, and those that leave come back at the other
/// end. The result fuses into what consumes it.
NdArray roll(const NdArray& array, const Shape& shifts);

}  // namespace runnel
