#pragma once

#include <functional>
#include <optional>

#include "runnel/compute/device.hpp"

namespace runnel {

/// A symmetric positive definite matrix, as it acts on real 1-D arrays of one dtype.
struct LinearOperator {
    std::function<Array(const Array&)> apply;
    /// The Jacobi preconditioner, if there is one.
    std::optional<Array> inverse_diagonal;
};

struct CgLimits {
    /// Stop once the residual's norm is at most this.
    double residual_norm;
    int64_t max_iterations;
    /// Each check of the residual waits for the device.
    int64_t iterations_per_check;
};

struct CgSteps {
    Array x;
    int64_t iterations = 0;
    /// It stopped at a direction without positive curvature, which left `x` unchanged.
    bool indefinite = false;
};

/// Solves `matrix` x = `b` by conjugate gradients from x = 0. Scale `b` to about unit size first,
/// so that no product overflows or underflows.
CgSteps conjugate_gradients(Device& device, const LinearOperator& matrix, Array b,
                            const CgLimits& limits);

/// The 2-norm in float64. It waits for the device.
double norm_on_host(Device& device, const Array& array);

}  // namespace runnel
