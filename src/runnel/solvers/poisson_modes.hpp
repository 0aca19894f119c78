#pragma once

#include "runnel/solvers/poisson_grid.hpp"

// The direct Poisson solvers, which divide by the operator's eigenvalues. Each gives the u of
// Au = b, with nothing along the null space.

namespace runnel {

/// Solves a grid that fits one group's shared memory, in one launch.
class SmallPoissonSolver {
public:
    static bool takes(const PoissonGrid& grid);

    SmallPoissonSolver(Device& device, const PoissonGrid& grid);
    Array solve(Device& device, const Array& b) const;

private:
    PoissonGrid grid_;
    Array modes_;
};

/// Every wall holds a value or a derivative alone, so mirror images make the grid periodic.
bool has_fourier_modes(const PoissonGrid& grid);
Array solve_by_fft(Device& device, const PoissonGrid& grid, const Array& b);

}  // namespace runnel
