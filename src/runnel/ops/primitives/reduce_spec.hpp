#pragma once

#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/axis_view.hpp"

// The two primitives that reductions, scans and compaction are built from.

namespace runnel {

/// What a reduction takes from each element, and how it combines two; see
/// ops/primitives/terms.glsl.
struct ReduceSpec {
    /// The elements. An expression is fused into the first launch.
    Expr x;
    /// "value", "product" (with `y`), "square", "finite_size" (0 for NaN and infinity) or
    /// "nonzero".
    std::string term = "value";
    /// One of `Combiner`'s names.
    std::string combine = "sum";
    std::optional<Array> y;
    /// For "user": code with a `reduce` function.
    KernelCode code;
    /// Whether a finished sum is divided by its count, or has its square root taken.
    bool averaged = false;
    bool rooted = false;
    /// Whether a sum of 32-bit integers wraps, as NumPy's does. If not, overflow is an error.
    bool wraps = false;
};

/// The spec of the 2-norm. It does not overflow or underflow if a double can hold the result.
ReduceSpec norm_spec(const Expr& array);

/// Reduces each line to one element of `dtype`. Error messages start with `op`. With `order`, the
/// lines are those of the elements transposed so.
Array reduce_lines(Device& device, std::string_view op, const ReduceSpec& spec,
                   const AxisView& lines, DType dtype, const std::vector<int>& order = {});
/// The fragment back end's version, which halves the lines repeatedly. Only for sum, min and max.
Array halve_lines(Device& device, std::string_view op, const ReduceSpec& spec,
                  const AxisView& lines, DType dtype);
/// The running results along each line, as a flat array. Only for sum, prod, min and max.
Array scan_lines(Device& device, std::string_view op, const ReduceSpec& spec, const AxisView& lines,
                 DType dtype);

/// Reduces along these axes, to the shape that NumPy gives. With `keepdims` they stay, at length 1.
Array reduce_along(Device& device, std::string_view op, const ReduceSpec& spec,
                   const std::vector<int>& axes, DType dtype, bool keepdims = false,
                   Backend backend = Backend::compute);
/// Reduces along one axis, or over the whole array.
Array reduce_axis(Device& device, std::string_view op, const ReduceSpec& spec,
                  std::optional<int> axis, DType dtype, Backend backend = Backend::compute);

}  // namespace runnel
