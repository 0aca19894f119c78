#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/io/sparse_file.hpp"

namespace runnel {

/// Compressed sparse rows on a device; see HostSparse.
struct SparseMatrix {
    int64_t column_count = 0;
    Array offsets;
    Array columns;
    Array values;
};

SparseMatrix upload(Device& device, const HostSparse& matrix);

/// `matrix @ x`, for a vector or a single column. Integers give float64.
Array spmv(Device& device, const SparseMatrix& matrix, const Array& x);

struct CgOptions {
    /// For the norm of b - Ax, relative to that of b.
    double tolerance = 1e-5;
    /// By default, ten for each row, and at least 100.
    std::optional<int64_t> max_iterations;
};

struct CgResult {
    Array x;
    /// Relative as the tolerance is, and worked out from `x` in float64.
    double residual = 0;
    int64_t iterations = 0;
    /// Why it stopped short of the tolerance; empty if it converged.
    std::string failure;
};

/// Solves a symmetric positive definite system by conjugate gradients with a Jacobi preconditioner,
/// in float32 if both inputs are, and otherwise in float64. It looks at the residual every few
/// iterations.
CgResult cg(Device& device, const SparseMatrix& matrix, const Array& b,
            const CgOptions& options = {});

}  // namespace runnel
