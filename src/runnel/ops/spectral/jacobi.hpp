#pragma once

#include "runnel/ops/spectral/stacks.hpp"

// Jacobi's method, which decomposes a stack of small square matrices in one launch. A matrix that
// does not converge gets `failed_scale`.

namespace runnel::spectral {

/// True if the matrices fit a group's shared memory.
bool fits_jacobi(const Array& stack);

struct JacobiResult {
    /// As doubles, and sorted.
    Array values;
    Array right;
    /// For singular values, `a @ right` with each column scaled. Those of negligible values may be
    /// 0, or not orthogonal to the others.
    std::optional<Array> left;
};

/// The eigenvalues of Hermitian matrices, or else the singular values of any.
JacobiResult jacobi(Device& device, const Scaled& a, bool hermitian);

}  // namespace runnel::spectral
