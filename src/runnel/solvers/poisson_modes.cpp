#include "runnel/solvers/poisson_modes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/signal/fft.hpp"

namespace runnel {
namespace {

/// Two copies of so many doubles fill half of the least shared memory that a device has.
constexpr int64_t max_small_cells = 1024;
constexpr int64_t max_small_length = 32;

/// The wave cos(frequency * (i + 1/2) - phase) over the cells i of an axis.
struct AxisMode {
    double frequency;
    double phase;
};

bool is_pure_wall(double loss) {
    return loss == 0 || loss == 2;
}

/// The phase with which a wave of this frequency meets a wall's condition.
double phase_at_wall(double loss, double frequency) {
    if (is_pure_wall(loss)) return loss * std::numbers::pi / 4;
    return std::atan2(loss * std::cos(frequency / 2), (2 - loss) * std::sin(frequency / 2));
}

AxisMode mode_of(const PoissonGrid::Axis& axis, int64_t number) {
    const double step = std::numbers::pi / static_cast<double>(axis.length);
    const double lowest = step * static_cast<double>(number);
    // Hartley's basis is real, unlike Fourier's.
    if (axis.wraps) return {2 * lowest, lowest + std::numbers::pi / 4};
    const auto fitting = [&](double frequency) {
        return lowest +
               (phase_at_wall(axis.loss[0], frequency) + phase_at_wall(axis.loss[1], frequency)) /
                   static_cast<double>(axis.length);
    };
    double low = fitting(lowest);
    if (!std::ranges::all_of(axis.loss, is_pure_wall)) {
        // The phases fall as the frequency rises, so bisection finds the one frequency that fits.
        low = lowest;
        double width = step;
        for (int halving = 0; halving < 52; ++halving) {
            width /= 2;
            if (fitting(low + width) > low + width) low += width;
        }
        low += width;
    }
    return {low, phase_at_wall(axis.loss[0], low)};
}

/// The table that solvers/poisson_coarsest.comp describes.
HostArray mode_table(const PoissonGrid& grid) {
    std::vector<double> table;
    for (const PoissonGrid::Axis& axis : std::span(grid.axes).first(grid.rank)) {
        std::vector<double> eigenvalues;
        std::vector<double> wave(axis.length);
        for (int64_t number = 0; number < axis.length; ++number) {
            const auto [frequency, phase] = mode_of(axis, number);
            for (size_t cell = 0; cell < wave.size(); ++cell)
                wave[cell] = std::cos(frequency * (static_cast<double>(cell) + 0.5) - phase);
            const double norm =
                std::sqrt(std::inner_product(wave.begin(), wave.end(), wave.begin(), 0.0));
            for (const double value : wave) table.push_back(value / norm);
            eigenvalues.push_back(std::pow(2 * std::sin(frequency / 2), 2));
        }
        table.insert(table.end(), eigenvalues.begin(), eigenvalues.end());
    }
    return convert(HostArray({std::ssize(table)}, table), grid.dtype);
}

/// The length after which the axis and its mirror images repeat.
int64_t period_of(const PoissonGrid::Axis& axis) {
    return axis.length * (axis.wraps ? 1 : axis.loss[0] == axis.loss[1] ? 2 : 4);
}

/// What one axis adds to the eigenvalues of the first `count` waves over its period.
Array fourier_eigenvalues(Device& device, const PoissonGrid::Axis& axis, int64_t count, DType dtype,
                          int order) {
    // Waves that the mirror images cancel hold only rounding errors, which must not be amplified.
    constexpr double suppressing = 1e30;
    const int64_t period = period_of(axis);
    const Expr number = positions(View::dense({count}));
    const Expr sine = sin(cast(minimum(number, period - number), dtype) *
                          (std::numbers::pi / static_cast<double>(period)));
    const Expr eigenvalue = axis.coupling * eigenvalue_at_order<Expr>(4 * sine * sine, order);
    if (axis.loss[0] == 0 && axis.loss[1] == 0) return evaluate(device, eigenvalue);
    const Expr is_cancelled = number % (axis.loss[0] == axis.loss[1] ? period : 2) == 0;
    return evaluate(device, where(is_cancelled, suppressing, eigenvalue));
}

}  // namespace

bool SmallPoissonSolver::takes(const PoissonGrid& grid) {
    return grid.cells() <= max_small_cells && std::ranges::max(grid.size()) <= max_small_length;
}

SmallPoissonSolver::SmallPoissonSolver(Device& device, const PoissonGrid& grid)
    : grid_(grid), modes_(device.engine().constants().array_of(device, mode_table(grid))) {}

Array SmallPoissonSolver::solve(Device& device, const Array& b) const {
    Array u = device.engine().allocate_pooled(grid_.dtype, grid_.shape());
    grid_.kernel(device, "solvers/poisson_coarsest.comp")
        .slot("CELLS", max_small_cells)
        .gather("b", b)
        .gather("modes", modes_)
        .scatter("u", u)
        .run(1, max_small_cells);
    return u;
}

bool has_fourier_modes(const PoissonGrid& grid) {
    return std::ranges::all_of(grid.axes, [](const PoissonGrid::Axis& axis) {
        return std::ranges::all_of(axis.loss, is_pure_wall);
    });
}

Array solve_by_fft(Device& device, const PoissonGrid& grid, const Array& b) {
    PoissonGrid periodic = grid;
    for (PoissonGrid::Axis& axis : periodic.axes) axis.length = period_of(axis);
    const bool has_walls = periodic.cells() != grid.cells();
    std::vector<int> all_axes(grid.rank);
    std::iota(all_axes.begin(), all_axes.end(), 0);
    Array spectrum = rfftn(device,
                           !has_walls ? b
                                      : grid.kernel(device, "solvers/poisson_reflect.glsl")
                                            .set("period", periodic.size())
                                            .gather("b", b)
                                            .each(grid.dtype, periodic.shape()),
                           all_axes);

    Expr eigenvalue = grid.shift;
    std::vector<BasicIndex> inside;
    for (int at = 0; at < grid.rank; ++at) {
        const PoissonGrid::Axis& axis = grid.axes.at(grid.rank - 1 - at);
        Shape line(grid.rank, 1);
        line[at] = spectrum.shape()[at];
        eigenvalue =
            eigenvalue +
            fourier_eigenvalues(device, axis, line[at], grid.dtype, grid.order).reshaped(line);
        inside.emplace_back(Slice{0, axis.length});
    }
    spectrum = evaluate(device, spectrum * where(eigenvalue > 0, 1 / eigenvalue, 0));
    const Array u = irfftn(device, spectrum, all_axes, periodic.axes[0].length);
    return has_walls ? evaluate(device, Expr(u)[inside]) : u;
}

}  // namespace runnel
