#pragma once

#include <span>

#include "runnel/ops/expr/expression_node.hpp"

// NumPy 2's rules for the dtype in which a function works, and for the plain numbers that it meets.

namespace runnel {

/// The dtype that all these promote to. A plain number never widens an array of its own kind or a
/// higher one.
DType common_dtype(std::span<const Node> nodes);

/// The dtype that a function's arguments are converted to. `kinds` lists those that it takes: b for
/// bools, i for integers, f for floats and c for complex numbers. An earlier kind is converted, and
/// a later one is refused.
DType argument_dtype(std::string_view function, std::string_view kinds,
                     std::span<const Node> nodes);

/// Folds arithmetic on plain numbers as Python would, so that 2**40 and -1 stay plain numbers.
std::optional<Expr> folded(std::string_view function, std::span<const Node> nodes);

/// Compares integers that no integer dtype holds both of: an array and a plain number outside its
/// range, or a signed integer and a uint64. `dtype` is their common one.
std::optional<Expr> compare_apart(std::string_view function, std::vector<Expr> arguments,
                                  DType dtype);

}  // namespace runnel
