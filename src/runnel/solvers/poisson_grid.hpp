#pragma once

#include <array>

#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {

/// The operator `shift - laplace` on one uniform grid, with nothing held at its walls. It is
/// symmetric, and positive definite unless `is_singular`.
struct PoissonGrid {
    struct Axis {
        int64_t length = 1;
        /// The stencil's weight, in proportion to 1 / spacing^2.
        double coupling = 0;
        bool wraps = true;
        /// Beyond the low and the high wall lies (1 - loss) times the cell inside it: the loss is 2
        /// for a value, and 0 for a derivative or an axis that wraps.
        std::array<double, 2> loss{};
    };

    DType dtype = DType::float32;
    int rank = 1;
    /// x first.
    std::array<Axis, 3> axes;
    double shift = 0;
    /// Of the stencil. Above 2 every wall is a mirror, and there are no sweeps.
    int order = 2;

    Shape shape() const;
    int64_t cells() const { return axes[0].length * axes[1].length * axes[2].length; }
    /// Constants are in the operator's null space.
    bool is_singular() const;
    /// An upper bound on the eigenvalues.
    double max_eigenvalue() const;

    /// A vector for a uniform, of a number from each axis.
    template <typename Get>
    auto each_axis(const Get& get) const {
        return std::array{get(axes[0]), get(axes[1]), get(axes[2])};
    }
    std::array<int64_t, 3> size() const;
    /// Starts a kernel whose template includes solvers/poisson_grid.glsl.
    ArrayKernel kernel(Device& device, const char* path) const;

    /// b - Au.
    Array residual(Device& device, const Array& b, const Array& u) const;
    /// u + weight * (b - Au).
    Array sweep(Device& device, const Array& b, const Array& u, double weight) const;
};

/// The eigenvalue of minus the second difference of this order, from that of order 2.
template <typename Number>
Number eigenvalue_at_order(const Number& second, int order) {
    constexpr std::array series{1.0, 1.0 / 12, 1.0 / 90, 1.0 / 560};
    Number sum = second * series.at(order / 2 - 1);
    for (int term = order / 2 - 2; term >= 0; --term) sum = second * (sum + series.at(term));
    return sum;
}

/// A vector of three numbers as a `real4` uniform.
inline std::array<double, 4> as_real4(const std::array<double, 3>& xyz, double w = 0) {
    return {xyz[0], xyz[1], xyz[2], w};
}

/// A solution, with its residual.
struct PoissonIterate {
    Array u;
    Array residual;
};

}  // namespace runnel
