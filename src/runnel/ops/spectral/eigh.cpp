#include "runnel/ops/factor/matrices.hpp"
#include "runnel/ops/spectral/band.hpp"
#include "runnel/ops/spectral/decompositions.hpp"
#include "runnel/ops/spectral/jacobi.hpp"
#include "runnel/ops/spectral/tridiagonal.hpp"

namespace runnel {
namespace spectral {
namespace {

/// The values as doubles, and the vectors if they are wanted.
std::vector<Array> solve_hermitian(Device& device, const Scaled& a, bool with_vectors) {
    if (fits_jacobi(a.matrices)) {
        const JacobiResult result = jacobi(device, a, true);
        return {result.values, result.right};
    }
    const BandReduction reduction(device, a.matrices, true);
    const auto [values, vectors] =
        solve_tridiagonal(device, reduction.band(), real_dtype(a.matrices.dtype()), with_vectors);
    if (!vectors) return {values};
    return {values, reduction.times_q(*vectors)};
}

std::vector<Array> hermitian_system(Device& device, std::string_view function, const Expr& a,
                                    bool upper, bool with_vectors) {
    factor::square_shape(function, a);
    const DType dtype = factor::working_dtype(a.dtype());
    if (element_count(a.shape()) == 0) {
        return {zeros(device, real_dtype(dtype), Shape(a.shape().begin(), a.shape().end() - 1)),
                zeros(device, dtype, a.shape())};
    }
    return decompose_in_parts(device, a, dtype, [&](const Array& stack) {
        const Scaled matrices = scaled(device, stack, upper ? Entries::upper : Entries::lower);
        const std::vector<Array> solved = solve_hermitian(device, matrices, with_vectors);
        std::vector results{unscaled(device, solved[0], matrices.scales, real_dtype(dtype))};
        if (with_vectors) results.push_back(oriented(device, {solved[1]}, matrices.scales)[0]);
        return results;
    });
}

}  // namespace
}  // namespace spectral

Eigensystem eigh(Device& device, const Expr& a, bool upper) {
    const std::vector<Array> results = spectral::hermitian_system(device, "eigh", a, upper, true);
    return {results[0], results[1]};
}

Array eigvalsh(Device& device, const Expr& a, bool upper) {
    return spectral::hermitian_system(device, "eigvalsh", a, upper, false)[0];
}

}  // namespace runnel
