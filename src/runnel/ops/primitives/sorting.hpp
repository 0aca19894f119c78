#pragma once

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"

// A stable sort, in NumPy's order: -0 equals 0, and every NaN comes last. Complex numbers go by
// their real parts, and then their imaginary ones.

namespace runnel {

Array sort(Device& device, const Array& keys, int axis = -1);
/// The indices that would sort the keys, as int32.
Array argsort(Device& device, const Array& keys, int axis = -1);

struct KeysAndValues {
    Array keys;
    Array values;
};
/// The values have the keys' shape. With 1-D keys, they may instead be rows of any shape.
KeysAndValues sort_by_key(Device& device, const Array& keys, const Array& values, int axis = -1);

/// The int32 index at which each value would be inserted: before equal ones, or with `right` after.
Array searchsorted(Device& device, const Array& sorted, const Array& values, bool right = false,
                   Backend backend = Backend::automatic);

}  // namespace runnel
