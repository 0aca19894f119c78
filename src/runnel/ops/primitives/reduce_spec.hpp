#pragma once

#include "runnel/ops/kernel/axis_view.hpp"

// The two passes that reductions, scans and compaction are built from.

namespace runnel {

/// What is taken from each element, and how two are combined; see ops/primitives/terms.glsl.
struct ReduceSpec {
    Array x;
    /// "value", "product" (with `y`), "square", "finite_size" (0 for NaN and infinity),
    /// "nonzero", "head" (of a run of equals) or "partial".
    std::string term = "value";
    /// "sum", "scaled_sum" (for `norm_terms`), "min", "max", "argmin", "argmax" or "user".
    std::string combine = "sum";
    std::optional<Array> y;
    /// For "user": code with a `reduce` function.
    KernelCode code;
    /// What becomes of a sum.
    bool averaged = false;
    bool rooted = false;
};

/// The terms of the 2-norm, which is right wherever a double can hold it.
ReduceSpec norm_terms(const Array& array);

/// One element of `dtype` for each line. `op` names it in an alarm.
Array reduce_lines(Device& device, std::string_view op, const ReduceSpec& terms,
                   const AxisView& lines, DType dtype);
/// The same by fragment passes that halve the lines, for the plain values' sum, min or max.
Array halve_lines(Device& device, std::string_view op, const ReduceSpec& terms,
                  const AxisView& lines);
/// Either of those along an axis or over all, in the shape that NumPy gives.
Array reduce_axis(Device& device, std::string_view op, const ReduceSpec& terms,
                  std::optional<int> axis, DType dtype, Backend backend = Backend::compute);
/// The running sums along each line, of one axis.
Array scan_lines(Device& device, std::string_view op, const ReduceSpec& terms,
                 const AxisView& lines, DType dtype);

}  // namespace runnel
