#pragma once

#include "runnel/solvers/sampling.hpp"

namespace runnel {

/// Approximates `fourier_sum` on the sampling's image to about 1e-5, by an FFT of twice the size.
Array gridded_sum(const Sampling& sampling, const Array& data);

/// The adjoint of `gridded_sum`: for each sample, the sum of image * exp(-2 pi i k.x).
Array gridded_samples(const Sampling& sampling, const Array& image);

/// An estimate of the share of k-space that each sample stands for.
Array density_weights(const Sampling& sampling);

}  // namespace runnel
