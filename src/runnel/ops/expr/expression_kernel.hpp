#pragma once

#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

// The kernels that consume an expression without storing it first.

namespace runnel {

/// Stores the value, cast and broadcast, in a view of a buffer. The value may read that buffer:
/// the result is as if it had been evaluated first.
void assign(Device& device, const StridedArray& target, const Expr& value);
/// Like `assign`, unless the value reads what it would overwrite. Then the target is left as it is,
/// and the result is a new array that holds the value, cast but not broadcast.
std::optional<Array> assign_or_evaluate(Device& device, const StridedArray& target,
                                        const Expr& value);

/// Stores the value, cast and broadcast, at these int32 positions of a buffer, which it must not
/// read. Where positions repeat, the last wins; with `any_order`, they must be distinct or get
/// equal values.
void put(Device& device, const Array& target, const Array& positions, const Expr& value,
         bool any_order);

/// Lets a kernel read an expression like an array, by `NAME_at(flat index)`, and returns an
/// estimate of each read's work. `axes` transposes it first. A kernel takes one such expression,
/// and at most three other arrays. With `streams`, the promise of `ArrayKernel::stream` holds.
int64_t read_expression(Device& device, ArrayKernel& kernel, const std::string& name,
                        const Expr& value, const std::vector<int>& axes = {}, bool streams = false);

}  // namespace runnel
