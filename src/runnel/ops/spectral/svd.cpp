#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/factor/factorizations.hpp"
#include "runnel/ops/factor/matrices.hpp"
#include "runnel/ops/linalg/matmul.hpp"
#include "runnel/ops/spectral/band.hpp"
#include "runnel/ops/spectral/decompositions.hpp"
#include "runnel/ops/spectral/jacobi.hpp"
#include "runnel/ops/spectral/tridiagonal.hpp"

namespace runnel {
namespace spectral {
namespace {

/// Makes square matrices unitary, and keeps the directions of their first columns best.
///
/// The vectors of singular values s and t come out orthogonal only to about eps * |A| / max(s, t).
/// With the values descending, QR corrects the vector of the smaller, which changes U S V^H by no
/// more than rounding does. It also completes the basis where values are 0.
Expr orthonormalized(Device& device, const Expr& matrices) {
    const auto [q, r] = qr(device, matrices);
    const int64_t size = r.shape().back();
    const Expr rows = Expr(r).reshaped({-1, 1, size * size});
    const Expr diagonal = rows[{Ellipsis{}, Slice{.step = size + 1}}];
    const Expr basis = Expr(q.value()).reshaped({-1, size, size});
    return where(call("real", {diagonal}) < 0, -basis, basis);
}

/// The values of square matrices, as doubles, and if they are wanted V and U.
std::vector<Array> solve_square(Device& device, const Scaled& a, bool with_vectors) {
    if (fits_jacobi(a.matrices)) {
        const auto [values, right, left] = jacobi(device, a, false);
        if (!with_vectors) return {values};
        return {values, right, evaluate(device, orthonormalized(device, left.value()))};
    }
    const int64_t size = a.matrices.shape()[1];
    const BandReduction reduction(device, a.matrices, false);
    const auto [values, vectors] =
        solve_tridiagonal(device, reduction.band(), real_dtype(a.matrices.dtype()), with_vectors);
    const Slice upper_half{.stop = size - 1, .step = -1};
    const Array singular = evaluate(device, maximum(Expr(values)[{Ellipsis{}, upper_half}], 0.0));
    if (!vectors) return {singular};
    const auto vectors_from = [&, both = *vectors](int64_t row) {
        return orthonormalized(device, both[{Ellipsis{}, Slice{row, {}, 2}, upper_half}]);
    };
    return {singular, reduction.times_q(vectors_from(1)), reduction.times_p(vectors_from(0))};
}

/// The values of matrices that are not wide, and unless the mode is `r`, V and U.
std::vector<Array> solve_tall(Device& device, const Array& stack, QrMode mode) {
    const int64_t columns = stack.shape()[2];
    const Slice first_columns{0, columns};
    Scaled a = scaled(device, stack);
    std::optional<Array> q;
    if (stack.shape()[1] > columns) {
        const QrFactors factors = qr(device, a.matrices, mode);
        q = factors.q;
        a.matrices = evaluate(device, Expr(factors.r)[{Slice{}, first_columns}]);
    }
    const std::vector<Array> solved = solve_square(device, a, mode != QrMode::r);
    std::vector results{unscaled(device, solved[0], a.scales, real_dtype(stack.dtype()))};
    if (mode != QrMode::r) {
        for (const Array& vectors : oriented(device, {solved[1], solved[2]}, a.scales))
            results.push_back(vectors);
    }
    if (q) {
        const Expr spanning = Expr(*q)[{Ellipsis{}, first_columns}];
        results[2] = matmul(device, spanning, results[2]).array;
        if (mode == QrMode::complete) {
            assign(device, spanning.strided().value(), results[2]);
            results[2] = *q;
        }
    }
    if (largest_scale(device, a.scales) == failed_scale)
        throw_error<LinAlgError>("SVD did not converge");
    return results;
}

std::vector<Array> singular_system(Device& device, const Expr& a, bool is_wide, QrMode mode) {
    return decompose_in_parts(device, is_wide ? adjoint_of(a) : a, factor::working_dtype(a.dtype()),
                              [&](const Array& stack) { return solve_tall(device, stack, mode); });
}

Shape with_last_axes(Shape leading, const Shape& last) {
    leading.insert(leading.end(), last.begin(), last.end());
    return leading;
}

}  // namespace
}  // namespace spectral

SingularSystem svd(Device& device, const Expr& a, bool full_matrices) {
    using namespace spectral;
    const auto [stack, rows, columns] = factor::matrix_shape("svd", a);
    if (element_count(a.shape()) == 0) {
        const DType dtype = factor::working_dtype(a.dtype());
        const int64_t least = std::min(rows, columns);
        const Shape u = with_last_axes(stack, {rows, full_matrices ? rows : least});
        const Shape vh = with_last_axes(stack, {full_matrices ? columns : least, columns});
        return {identities(device, dtype, u), svdvals(device, a), identities(device, dtype, vh)};
    }
    const bool is_wide = rows < columns;
    const std::vector<Array> results =
        singular_system(device, a, is_wide, full_matrices ? QrMode::complete : QrMode::reduced);
    return {results[is_wide ? 1 : 2], results[0],
            evaluate(device, adjoint_of(results[is_wide ? 2 : 1]))};
}

Array svdvals(Device& device, const Expr& a) {
    using namespace spectral;
    const auto [stack, rows, columns] = factor::matrix_shape("svdvals", a);
    if (element_count(a.shape()) == 0) {
        return zeros(device, real_dtype(factor::working_dtype(a.dtype())),
                     with_last_axes(stack, {std::min(rows, columns)}));
    }
    return singular_system(device, a, rows < columns, QrMode::r)[0];
}

}  // namespace runnel
