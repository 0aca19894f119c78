#pragma once

#include "runnel/ops/spectral/stacks.hpp"

namespace runnel::spectral {

/// Reduces scaled square matrices to real bands by Householder reflectors, which overwrite them.
/// shaders/ops/spectral/band_steps.glsl has the scheme.
class BandReduction {
public:
    /// A Hermitian matrix becomes Q T Q^H, with T tridiagonal. Any other becomes P B Q^H, with B
    /// lower bidiagonal.
    BandReduction(Device& device, const Array& stack, bool hermitian);

    /// For each matrix, the diagonal and the off-diagonal of a symmetric tridiagonal matrix, as two
    /// rows of doubles. It is T, or else the matrix of twice the size whose eigenvalues are B's
    /// singular values and their negatives. Its eigenvectors interleave B's left and right vectors.
    const Array& band() const { return band_; }

    /// Q or P times real matrices.
    Array times_q(const Expr& vectors) const { return reflected(0, vectors); }
    Array times_p(const Expr& vectors) const { return reflected(1, vectors); }

private:
    int64_t lag() const { return std::ssize(matrices_); }
    /// The column at which a side's first reflector starts.
    int64_t shift(int64_t side) const { return side + 2 - lag(); }
    ArrayKernel step_kernel(const std::string& file, int64_t step) const;
    void pass_over_matrices(int64_t step) const;
    Array reflected(int64_t side, const Expr& vectors) const;

    Device& device_;
    int64_t count_;
    int64_t size_;
    /// The stack, and unless it is Hermitian its adjoint. Row i of each ends as its i-th reflector.
    std::vector<Array> matrices_;
    /// The vectors that the steps pass on, and the reflectors' taus.
    Array lines_;
    Array band_;
};

}  // namespace runnel::spectral
