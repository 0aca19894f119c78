#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/io/sparse_file.hpp"

namespace runnel {

/// Compressed sparse rows on a device; see HostSparse. Indices of another integer dtype than int32
/// are converted at each use, which may wait for the device.
struct SparseMatrix {
    int64_t column_count = 0;
    Array offsets;
    Array columns;
    Array values;
};

SparseMatrix upload(Device& device, const HostSparse& matrix);

/// `matrix @ x`, for a vector or a single column. Integers and bools give float64.
Array spmv(Device& device, const SparseMatrix& matrix, const Array& x);

struct CgOptions {
    /// The target for the norm of b - Ax, relative to the norm of b.
    double tolerance = 1e-5;
    /// The default is ten for each row, and at least 100.
    std::optional<int64_t> max_iterations;
};

struct CgResult {
    Array x;
    /// The norm of b - Ax relative to the norm of b, computed from `x` in float64.
    double residual = 0;
    int64_t iterations = 0;
    /// Why the solver stopped short of the tolerance; empty if it converged.
    std::string failure;
};

/// Solves a symmetric positive definite system by conjugate gradients with a Jacobi preconditioner.
/// It works in float32 if the inputs promote to that, and otherwise in float64. The residual is
/// checked every few iterations.
CgResult cg(Device& device, const SparseMatrix& matrix, const Array& b,
            const CgOptions& options = {});

}  // namespace runnel
