#pragma once

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"

// A stable radix sort, in NumPy's order: -0 equals 0, and every NaN comes last.

namespace runnel {

Array sort(Device& device, const Array& keys, int axis = -1);
/// As int32.
Array argsort(Device& device, const Array& keys, int axis = -1);

struct KeysAndValues {
    Array keys;
    Array values;
};
/// The values have the keys' shape. For keys of one axis, they may be rows of any shape.
KeysAndValues sort_by_key(Device& device, const Array& keys, const Array& values, int axis = -1);

/// Where each of `values` would go in `sorted`, as int32: before its equals, or to their `right`.
Array searchsorted(Device& device, const Array& sorted, const Array& values, bool right = false,
                   Backend backend = Backend::automatic);

}  // namespace runnel
