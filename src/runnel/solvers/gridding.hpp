#pragma once

#include "runnel/solvers/sampling.hpp"

namespace runnel {

/// `fourier_sum` on the sampling's image, to about 1e-5, through an FFT of twice the size.
Array gridded_sum(const Sampling& sampling, const Array& data);

/// The share of k-space that each sample stands for, so that the sum of weighted data is the image.
Array density_weights(const Sampling& sampling);

}  // namespace runnel
