#pragma once

#include "runnel/core/host_array.hpp"

// OpenBLAS is loaded on first use, so that the program still starts where it is not installed.

namespace runnel::bench {

bool openblas_is_installed();

/// `product = a @ b` for square float32 matrices of one size.
void openblas_multiply(const HostArray& a, const HostArray& b, HostArray& product);

}  // namespace runnel::bench
