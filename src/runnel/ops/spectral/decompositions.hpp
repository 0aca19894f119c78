#pragma once

#include "runnel/ops/expr/expression.hpp"

// Eigenvalues and singular values, with the meanings of numpy.linalg. Each function takes a matrix
// or a stack of them, along the last two axes. Integers and bools become float64, and a bad shape
// is a LinAlgError.
//
// Vectors have length 1, and their largest entry is real and positive. Of entries that are equal to
// within 0.05%, the first counts as the largest.

namespace runnel {

struct Eigensystem {
    Array values;
    /// One in each column.
    Array vectors;
};

/// The eigenvalues of a Hermitian matrix, which are real and ascend, and its eigenvectors. Only the
/// lower triangle is read, or else the upper. A matrix that is not finite gives NaNs.
Eigensystem eigh(Device& device, const Expr& a, bool upper = false);
Array eigvalsh(Device& device, const Expr& a, bool upper = false);

/// The eigenvalues and right eigenvectors of any square matrix. They are always complex, and are
/// computed in double precision. A real matrix's are exactly real, or in exactly conjugate pairs.
/// It waits for the device. A matrix that is not finite, or does not converge, is a LinAlgError.
Eigensystem eig(Device& device, const Expr& a);
Array eigvals(Device& device, const Expr& a);

struct SingularSystem {
    Array u;
    /// The singular values, which are real and descend.
    Array s;
    Array vh;
};

/// `a = u @ diag(s) @ vh`. With `full_matrices`, u and vh are square. The rule for signs applies to
/// V, or to U if the matrix is wide. It waits for the device. As in NumPy, a NaN is a LinAlgError,
/// and an infinity gives NaNs.
SingularSystem svd(Device& device, const Expr& a, bool full_matrices = true);
Array svdvals(Device& device, const Expr& a);

}  // namespace runnel
