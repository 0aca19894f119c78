#pragma once

#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"

// NumPy's reductions, over the whole array or along one axis. They work in float64 and in a fixed
// order, so a result has the same bits on every run. An integer result that does not fit its type
// is a RunError when the device is next waited for.

namespace runnel {

/// The fragment back end halves a texture again and again, and adds floats in their own type.
Array sum(Device& device, const Array& array, std::optional<int> axis = {},
          Backend backend = Backend::automatic);
Array amin(Device& device, const Array& array, std::optional<int> axis = {},
           Backend backend = Backend::automatic);
Array amax(Device& device, const Array& array, std::optional<int> axis = {},
           Backend backend = Backend::automatic);
Array mean(Device& device, const Array& array, std::optional<int> axis = {});
/// As int32. The first NaN wins, or else the first of equals.
Array argmin(Device& device, const Array& array, std::optional<int> axis = {});
Array argmax(Device& device, const Array& array, std::optional<int> axis = {});
/// The sum of the products of two arrays of one shape.
Array dot(Device& device, const Array& a, const Array& b, std::optional<int> axis = {});
/// The 2-norm; of a whole matrix, the Frobenius norm.
Array norm(Device& device, const Array& array, std::optional<int> axis = {});
/// Without an axis, of the flattened array.
Array cumsum(Device& device, const Array& array, std::optional<int> axis = {});

}  // namespace runnel
