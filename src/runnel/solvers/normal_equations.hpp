#pragma once

#include "runnel/solvers/mri.hpp"
#include "runnel/solvers/sampling.hpp"

namespace runnel {

/// Solves (F^H weights F + lambda W^H W) image = `right_side` by conjugate gradients. The first
/// term is a convolution with Q, the Fourier sum of the weights on a grid of twice the size.
MriResult solve_normal_equations(const Sampling& sampling, const Array& weights,
                                 const Array& right_side, const MriOptions& options);

/// Reconstructs an image by gridding with estimated density weights. The weights alone leave its
/// mean several percent off, so a few steps of conjugate gradients follow.
Array solve_by_gridding(const Sampling& sampling, const Array& data);

}  // namespace runnel
