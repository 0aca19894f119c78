#pragma once

#include "runnel/solvers/poisson_modes.hpp"

namespace runnel {

/// V-cycles for a PoissonGrid of any size. A cycle restricts the residual to a grid that can be
/// solved directly, and on the way back smooths each level by Chebyshev's weighted Jacobi sweeps.
/// A level halves only the axes with the finest spacing, so unequal spacings converge as well.
class Multigrid {
public:
    Multigrid(Device& device, const PoissonGrid& finest);

    /// Improves `u`, whose residual is given. Without `u`, it starts from zero.
    PoissonIterate cycle(const Array& b, const std::optional<Array>& u,
                         const Array& residual) const;

private:
    struct Level {
        PoissonGrid grid;
        PoissonGrid coarse;
        /// One for each sweep.
        std::vector<double> weights;
        /// One kernel corrects and smooths the level, a tile at a time.
        bool is_tiled = false;
    };

    static std::vector<Level> plan_levels(const Device& device, const PoissonGrid& finest);
    /// Starts a kernel whose template includes solvers/poisson_transfer.glsl.
    ArrayKernel transfer_kernel(const Level& level, const char* path) const;
    /// The same for solvers/poisson_corrected.glsl, with the solution of the next level.
    ArrayKernel correcting_kernel(size_t index, const char* path, const std::optional<Array>& u,
                                  const Array& residual) const;
    /// Corrects and smooths `u` on one level. If `remainder` is given, it gets the new residual.
    Array improve(size_t index, const Array& b, const std::optional<Array>& u,
                  const Array& residual, std::optional<Array>* remainder = nullptr) const;

    Device& device_;
    PoissonGrid finest_;
    /// Finest first, without the coarsest.
    std::vector<Level> levels_;
    SmallPoissonSolver coarsest_;
};

}  // namespace runnel
