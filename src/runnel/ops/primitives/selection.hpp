#pragma once

#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/core/reduction.hpp"

namespace runnel {

// The length of these results is known only on the device. Each is as long as it could be at most,
// with zeros after its `count`, which is an int32 scalar. So they chain with no trip to the host.

struct Compressed {
    Array values;
    Array count;
};
/// The elements whose condition is not zero, flattened; or with `rows`, those of the first axis.
Compressed compress(Device& device, const Array& condition, const Array& values, bool rows = false);

struct Groups {
    Array keys;
    /// One for each key.
    Array values;
    Array count;
};
/// The distinct elements in order, with all NaNs as one. The values say how often each occurs.
Groups unique(Device& device, const Array& array);

/// Reduces the values of equal keys. With `consecutive`, only neighbours are joined, and nothing is
/// sorted.
Groups reduce_by_key(Device& device, const Array& keys, const Array& values,
                     Reduction reduction = Reduction::sum, bool consecutive = false);

/// The first `count` rows, in the same memory. It waits for the device.
Array trimmed(Device& device, const Array& padded, const Array& count);

/// NumPy's gather. An index out of range is a RunError when the device is next waited for.
Array take(Device& device, const Array& array, const Array& indices, std::optional<int> axis = {},
           Backend backend = Backend::automatic);

}  // namespace runnel
