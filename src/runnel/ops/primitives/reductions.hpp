#pragma once

#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"

// NumPy's reductions, over the whole array or along one axis. They work in float64 and in a fixed
// order, so a result has the same bits on every run. An integer result that does not fit its type
// is a RunError when the device is next waited for.

namespace runnel {

/// For these three, the fragment back end halves a texture repeatedly, in the array's own type.
Array sum(Device& device, const Array& array, std::optional<int> axis = {},
          Backend backend = Backend::automatic);
Array amin(Device& device, const Array& array, std::optional<int> axis = {},
           Backend backend = Backend::automatic);
Array amax(Device& device, const Array& array, std::optional<int> axis = {},
           Backend backend = Backend::automatic);
Array mean(Device& device, const Array& array, std::optional<int> axis = {});
/// The index is an int32. The first NaN wins, or else the first of equal values.
Array argmin(Device& device, const Array& array, std::optional<int> axis = {});
Array argmax(Device& device, const Array& array, std::optional<int> axis = {});
/// The sum of the products of two arrays of one shape.
Array dot(Device& device, const Array& a, const Array& b, std::optional<int> axis = {});
/// The 2-norm; of a whole matrix, the Frobenius norm.
Array norm(Device& device, const Array& array, std::optional<int> axis = {});
/// Running sums. Without an axis, the array is flattened first.
Array cumsum(Device& device, const Array& array, std::optional<int> axis = {});

}  // namespace runnel
