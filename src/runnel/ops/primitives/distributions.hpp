#pragma once

#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/random.hpp"

// The distributions that are drawn by rejection. A parameter is a number, or an array that
// broadcasts to `shape`. A bad number throws at once, and a bad element at the next wait for the
// device. All are compute kernels, and counts ignore the options' dtype.

namespace runnel {

/// Uniform integers from `low` to `high`, with both ends.
Array random_integers(Device& device, const Shape& shape, const Expr& low, const Expr& high,
                      const RandomOptions& options = {.dtype = DType::int64});

/// Gamma variates of scale 1.
Array random_gamma(Device& device, const Shape& shape, const Expr& alpha,
                   const RandomOptions& options = {.dtype = DType::float64});
/// Their logarithms, which do not underflow when `alpha` is small.
Array random_log_gamma(Device& device, const Shape& shape, const Expr& alpha,
                       const RandomOptions& options = {.dtype = DType::float64});

/// These two give int64.
Array random_poisson(Device& device, const Shape& shape, const Expr& mean,
                     const RandomOptions& options = {});
Array random_binomial(Device& device, const Shape& shape, const Expr& trials, const Expr& chance,
                      const RandomOptions& options = {});

}  // namespace runnel
