#pragma once

#include "runnel/ops/spectral/stacks.hpp"

namespace runnel::spectral {

struct TridiagonalSystem {
    /// As doubles, ascending.
    Array values;
    std::optional<Expr> vectors;
};

/// Solves the matrices of `BandReduction::band` by divide and conquer, to the precision of the real
/// `dtype`, which the vectors get. shaders/ops/spectral/merge.glsl has the scheme.
TridiagonalSystem solve_tridiagonal(Device& device, const Array& band, DType dtype,
                                    bool with_vectors);

}  // namespace runnel::spectral
