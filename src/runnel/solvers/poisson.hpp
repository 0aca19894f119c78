#pragma once

#include <array>
#include <optional>

#include "runnel/compute/device.hpp"

namespace runnel {

/// The condition at one face of the grid: `of_value * u + of_derivative * du/dn = target`, with
/// the outward derivative. Neither factor is negative.
struct PoissonSide {
    double of_value = 1;
    double of_derivative = 0;
    double target = 0;
};

struct PoissonAxis {
    double spacing = 1;
    bool wraps = false;
    /// The low and the high side of an axis that does not wrap.
    std::array<PoissonSide, 2> sides;
};

enum class PoissonMethod { automatic, multigrid, fft };

struct PoissonOptions {
    /// x first, which is the array's last axis.
    std::array<PoissonAxis, 3> axes;
    double shift = 0;
    PoissonMethod method = PoissonMethod::automatic;
    /// The relative residual to reach. Without it, the solver aims for one that suits the dtype,
    /// and is content with the closest solution that the dtype can hold.
    std::optional<double> tolerance;
    int max_cycles = 50;
    std::optional<Array> guess;
    /// Of the stencil: 2, 4, 6 or 8. Above 2 it takes the FFT, and each side must wrap or have a
    /// derivative of 0, which is then a mirror.
    int order = 2;
};

struct PoissonResult {
    Array u;
    /// |b - Au| / |b|, where b is f with the sides' targets moved into it.
    double residual = 0;
    int cycles = 0;
    PoissonMethod method = PoissonMethod::multigrid;
    /// What was subtracted from f so that a singular problem has a solution; 0 if that was no more
    /// than rounding explains.
    double excess = 0;
};

/// Solves laplace(u) - shift * u = f on a cell-centred grid of 1 to 3 axes. A singular problem gets
/// the solution of zero mean. Throws a RunError if it does not converge. It waits for the device
/// once a cycle.
PoissonResult poisson(Device& device, const Array& f, const PoissonOptions& options = {});

}  // namespace runnel
