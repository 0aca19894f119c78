#pragma once

#include "runnel/solvers/mri.hpp"
#include "runnel/solvers/sampling.hpp"

namespace runnel {

/// Solves (F^H weights F + lambda W^H W) image = `right_side` by conjugate gradients. The first
/// term is a convolution with Q, the Fourier sum of the weights on a grid of twice the size.
MriResult solve_normal_equations(const Sampling& sampling, const Array& weights,
                                 const Array& right_side, const MriOptions& options);

}  // namespace runnel
