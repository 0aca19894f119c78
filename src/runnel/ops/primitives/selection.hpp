#pragma once

#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/core/reduction.hpp"

namespace runnel {

// The length of these results is known only on the device. Each has its max possible length, with
// zeros after `count`, an int32 scalar. So such ops can be chained with no trip to the host.

struct Compressed {
    Array values;
    Array count;
};
/// Selects the elements whose condition is nonzero, flattened; or with `rows`, whole rows.
Compressed compress(Device& device, const Array& condition, const Array& values, bool rows = false);

struct Groups {
    Array keys;
    /// One value for each key.
    Array values;
    Array count;
};
/// The runs of equal neighbors, with all NaNs as equal. The values are the runs' int32 offsets: one
/// more than the keys, and padded with the array's size.
Groups runs_of(Device& device, const Array& keys);
/// A flat array of bools that marks the first element of each of those runs.
Array run_heads(Device& device, const Array& keys);

/// The distinct elements in order, with all NaNs as one. The values say how often each occurs.
Groups unique(Device& device, const Array& array);

/// Reduces the values of equal keys. With `consecutive`, only neighboring keys are joined, and
/// nothing is sorted.
Groups reduce_by_key(Device& device, const Array& keys, const Array& values,
                     Reduction reduction = Reduction::sum, bool consecutive = false);

/// A view of the first `count` rows. It waits for the device.
Array trimmed(Device& device, const Array& padded, const Array& count);

/// NumPy's `take`. An index out of range makes the next wait for the device throw a RunError.
Array take(Device& device, const Array& array, const Array& indices, std::optional<int> axis = {},
           Backend backend = Backend::automatic);

}  // namespace runnel
