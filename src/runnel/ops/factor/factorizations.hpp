#pragma once

#include "runnel/ops/expr/expression.hpp"

// Direct factorizations and solvers, with the meanings of numpy.linalg. Each takes a matrix or a
// stack of them, along the last two axes. They work in the input's own precision, and integers and
// bools become float64.
//
// A bad shape is a LinAlgError at once. Only a kernel can see that a matrix is singular or not
// positive definite, so that LinAlgError comes when the device is next waited for.

namespace runnel {

/// The lower triangle L with `a = L L^H`, from the lower triangle of `a`. With `upper`, it is the
/// upper triangle U with `a = U^H U`, from the upper triangle of `a`.
Array cholesky(Device& device, const Expr& a, bool upper = false);

struct LuFactors {
    /// U, with L below it. The ones on L's diagonal are left out.
    Array lu;
    /// Row i was swapped with row `pivots[i]`, for each i in turn. They are int32.
    Array pivots;
};
/// LU with partial pivoting, as SciPy's `lu_factor`. The matrix may be rectangular or singular.
LuFactors lu(Device& device, const Expr& a);

/// The x with `a @ x = b`. `b` is a vector if it has one axis, and otherwise a stack of matrices.
/// The stacks broadcast.
Array solve(Device& device, const Expr& a, const Expr& b);
enum class Triangle { lower, upper };
/// Like `solve`, but only one triangle of `a` is read, and the rest is taken as 0.
Array solve_triangular(Device& device, const Expr& a, const Expr& b, Triangle triangle);
Array inv(Device& device, const Expr& a);

Array det(Device& device, const Expr& a);
struct SignAndLog {
    /// A number of magnitude 1, or 0 for a singular matrix.
    Array sign;
    Array logabsdet;
};
SignAndLog slogdet(Device& device, const Expr& a);

/// For an m x n matrix and k = min(m, n), Q is m x k if `reduced` and m x m if `complete`. With `r`
/// there is no Q.
enum class QrMode { reduced, complete, r };
struct QrFactors {
    std::optional<Array> q;
    Array r;
};
/// Householder QR, with LAPACK's signs.
QrFactors qr(Device& device, const Expr& a, QrMode mode = QrMode::reduced);

struct Reflectors {
    /// R, with the Householder vectors below it, transposed as in NumPy's mode "raw".
    Array h;
    Array tau;
};
Reflectors qr_reflectors(Device& device, const Expr& a);

}  // namespace runnel
