#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/factor/panels.hpp"
#include "runnel/ops/factor/team_kernel.hpp"
#include "runnel/ops/factor/triangles.hpp"

namespace runnel {
namespace factor {
namespace {

/// Factors the lower triangles in place by halves, and leaves junk above them.
void factor_halves(Device& device, const Matrices& a, int64_t team, int64_t leaf) {
    if (a.rows <= leaf) {
        TeamKernel(device, "cholesky.comp", a.dtype(), team)
            .slot("WIDTH", leaf)
            .set("size", a.rows)
            .may_fail("cholesky: Matrix is not positive definite")
            .writes("block", a)
            .run(team * leaf * a.rows);
        return;
    }
    const int64_t half = first_half(a.rows, leaf);
    const Matrices corner = a.block(0, 0, half, half);
    const Matrices below = a.block(half, 0, a.rows - half, half);
    factor_halves(device, corner, team, leaf);
    substitute(device, {corner.conjugate(), Triangle::lower, Diagonal::divides},
               below.transposed());
    multiply(device, a.from(half, half), below, below.adjoint(), -1, 1);
    factor_halves(device, a.from(half, half), team, leaf);
}

}  // namespace
}  // namespace factor

Array cholesky(Device& device, const Expr& a, bool upper) {
    using namespace factor;
    const auto [stack, size, columns] = square_shape("cholesky", a);
    const DType dtype = working_dtype(a.dtype());
    Array result = device.engine().allocate_pooled(dtype, a.shape());
    if (result.size() == 0) return result;
    const Matrices whole = Matrices::of(result);
    assign(device, whole.strided(stack), a);
    const int64_t team = team_for(size, 64);
    const int64_t leaf = std::min(team, cells_per_thread(device.engine().capabilities(), dtype));
    // U is the transpose of the lower factor of a's transpose.
    factor_halves(device, upper ? whole.transposed() : whole, team, leaf);
    const Expr distance = below_diagonal(size, size);
    assign(device, whole.strided(stack), where(upper ? distance <= 0 : distance >= 0, result, 0));
    return result;
}

}  // namespace runnel
