#pragma once

#include <optional>

#include "runnel/ops/expr/expression.hpp"

// NumPy's reductions and scans. Each takes an array or an expression, which it reads without
// storing it. Floats are added in float64 and in a fixed order, so a result has the same bits on
// every run. Complex numbers are ordered by their real parts, and then their imaginary ones.

namespace runnel {

// These work over the whole array or along one axis. They give NumPy's dtypes, but for two things.
// An index is an int32. A sum of 32-bit integers keeps their dtype, and one that does not fit is a
// RunError when the device is next waited for.

/// For these three, the fragment back end halves a texture repeatedly, in the array's own type.
Array sum(Device& device, const Expr& array, std::optional<int> axis = {},
          Backend backend = Backend::automatic);
Array amin(Device& device, const Expr& array, std::optional<int> axis = {},
           Backend backend = Backend::automatic);
Array amax(Device& device, const Expr& array, std::optional<int> axis = {},
           Backend backend = Backend::automatic);
Array mean(Device& device, const Expr& array, std::optional<int> axis = {});
/// The first NaN wins, or else the first of equal values.
Array argmin(Device& device, const Expr& array, std::optional<int> axis = {});
Array argmax(Device& device, const Expr& array, std::optional<int> axis = {});
/// The sum of the products of two arrays of one shape.
Array dot(Device& device, const Array& a, const Array& b, std::optional<int> axis = {});
/// The 2-norm; of a whole matrix, the Frobenius norm.
Array norm(Device& device, const Expr& array, std::optional<int> axis = {});
/// Running sums. Without an axis, the array is flattened first.
Array cumsum(Device& device, const Expr& array, std::optional<int> axis = {});

// These follow NumPy throughout: indices are int64, and integers wrap.

struct ReduceOptions {
    /// Without axes, it reduces over all.
    std::optional<std::vector<int>> axes;
    /// Whether the reduced axes stay, with length 1.
    bool keepdims = false;
    /// For a sum, a product or a mean: the dtype of the result, to which elements are cast first.
    std::optional<DType> dtype;
};
/// Applies "sum", "prod", "mean", "min", "max", "argmin", "argmax", "any", "all", "count_nonzero",
/// "norm" or "sum_of_squares". An index counts through the reduced axes in row-major order.
Array reduce_axes(Device& device, std::string_view function, const Expr& array,
                  const ReduceOptions& options = {});

/// The running "sum", "prod", "min" or "max". Without an axis, the array is flattened first.
Array accumulate(Device& device, std::string_view function, const Expr& array,
                 std::optional<int> axis = {}, std::optional<DType> dtype = {});

}  // namespace runnel
