#pragma once

#include "runnel/ops/kernel/axis_view.hpp"

// The two primitives that reductions, scans and compaction are built from.

namespace runnel {

/// What a reduction takes from each element, and how it combines two; see
/// ops/primitives/terms.glsl.
struct ReduceSpec {
    Array x;
    /// "value", "product" (with `y`), "square", "finite_size" (0 for NaN and infinity),
    /// "nonzero", "head" (of a run of equals) or "partial".
    std::string term = "value";
    /// "sum", "scaled_sum" (for `norm_spec`), "min", "max", "argmin", "argmax" or "user".
    std::string combine = "sum";
    std::optional<Array> y;
    /// For "user": code with a `reduce` function.
    KernelCode code;
    /// Whether a finished sum is divided by its count, or has its square root taken.
    bool averaged = false;
    bool rooted = false;
};

/// The spec of the 2-norm. It does not overflow or underflow if a double can hold the result.
ReduceSpec norm_spec(const Array& array);

/// Reduces each line to one element of `dtype`. Error messages start with `op`.
Array reduce_lines(Device& device, std::string_view op, const ReduceSpec& spec,
                   const AxisView& lines, DType dtype);
/// The fragment back end's version, which halves the lines repeatedly. Only for sum, min and max.
Array halve_lines(Device& device, std::string_view op, const ReduceSpec& spec,
                  const AxisView& lines);
/// Reduces along an axis, or over the whole array, to the shape that NumPy gives.
Array reduce_axis(Device& device, std::string_view op, const ReduceSpec& spec,
                  std::optional<int> axis, DType dtype, Backend backend = Backend::compute);
/// The running sums along each line, as a flat array.
Array scan_lines(Device& device, std::string_view op, const ReduceSpec& spec, const AxisView& lines,
                 DType dtype);

}  // namespace runnel
