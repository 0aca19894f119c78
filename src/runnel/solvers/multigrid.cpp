#include "runnel/solvers/multigrid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runnel/ops/expr/expression.hpp"

namespace runnel {
namespace {

constexpr int64_t tile_side = 64;
constexpr int64_t tile_rows_per_thread = tile_side * tile_side / ArrayKernel::threads;
/// Each sweep widens a tile's halo.
constexpr int max_tiled_sweeps = 7;
constexpr int max_plain_sweeps = 9;

bool is_halved(const PoissonGrid& grid, const PoissonGrid& coarse, size_t axis) {
    return coarse.axes.at(axis).length != grid.axes.at(axis).length;
}

PoissonGrid coarsened(const PoissonGrid& grid) {
    double strongest = 0;
    for (const PoissonGrid::Axis& axis : grid.axes) {
        if (axis.length > 1) strongest = std::max(strongest, axis.coupling);
    }
    PoissonGrid coarse = grid;
    for (PoissonGrid::Axis& axis : coarse.axes) {
        // Sweeps do not smooth along an axis that is much more weakly coupled than another.
        if (2 * axis.coupling < strongest) continue;
        const int64_t length = ceil_div(axis.length, 2);
        const double ratio = static_cast<double>(axis.length) / static_cast<double>(length);
        axis.length = length;
        axis.coupling /= ratio * ratio;
        // The same condition at the face, over a wider cell.
        for (double& loss : axis.loss) loss = 2 * loss / (loss + (2 - loss) / ratio);
    }
    return coarse;
}

/// The reciprocals of Chebyshev's roots over the eigenvalues that the coarse grid does not mend.
/// The largest come first, so that later sweeps damp the rounding errors that they amplify.
std::vector<double> sweep_weights(const PoissonGrid& grid, const PoissonGrid& coarse,
                                  int max_sweeps) {
    // Waves that the coarse grid cannot hold start at twice the coupling. The range reaches lower,
    // because interpolation is poor for those that it barely holds.
    constexpr double reach = 0.7;
    constexpr double damping = 0.03;
    const double high = grid.max_eigenvalue();
    double low = high;
    double weakest = HUGE_VAL;
    for (size_t axis = 0; axis < grid.axes.size(); ++axis) {
        if (grid.axes[axis].length > 1) low -= 4 * grid.axes[axis].coupling;
        if (is_halved(grid, coarse, axis)) weakest = std::min(weakest, grid.axes[axis].coupling);
    }
    low += reach * weakest;
    const double needed = std::acosh(1 / damping) / std::acosh((high + low) / (high - low));
    const int sweeps =
        needed > 1 ? static_cast<int>(std::min<double>(std::ceil(needed), max_sweeps)) : 1;
    std::vector<double> weights(sweeps);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        const double root = std::cos(std::numbers::pi * (sweep + 0.5) / sweeps);
        weights[sweep] = 2 / (high + low - (high - low) * root);
    }
    return weights;
}

bool suits_tiles(const gl::Capabilities& device, const PoissonGrid& grid) {
    // A software renderer gains nothing from shared memory, but a strict one stands in for a GPU.
    return (!device.software || device.strict) && !emulates_doubles(device, grid.dtype) &&
           grid.axes[2].length == 1 &&
           std::min(grid.axes[0].length, grid.axes[1].length) >= tile_side / 4 &&
           grid.cells() * size_of(grid.dtype) <= device.limits.storage_block_bytes / 16 * 16 &&
           grid.axes[2].loss == std::array{0.0, 0.0};
}

Lists tile_rows() {
    Lists lists;
    for (int64_t row = 0; row < tile_rows_per_thread; ++row) {
        const bool is_last = row + 1 == tile_rows_per_thread;
        lists["ROW"].push_back({{"R", std::to_string(row)},
                                {"NEXT", is_last ? "below" : "u" + std::to_string(row + 1)}});
    }
    return lists;
}

}  // namespace

std::vector<Multigrid::Level> Multigrid::plan_levels(const Device& device,
                                                     const PoissonGrid& finest) {
    std::vector<Level> levels;
    for (PoissonGrid grid = finest; !SmallPoissonSolver::takes(grid); grid = levels.back().coarse) {
        const PoissonGrid coarse = coarsened(grid);
        const bool is_tiled = suits_tiles(device.engine().capabilities(), grid);
        levels.push_back(
            {grid, coarse,
             sweep_weights(grid, coarse, is_tiled ? max_tiled_sweeps : max_plain_sweeps),
             is_tiled});
    }
    return levels;
}

Multigrid::Multigrid(Device& device, const PoissonGrid& finest)
    : device_(device),
      finest_(finest),
      levels_(plan_levels(device, finest)),
      coarsest_(device, levels_.empty() ? finest : levels_.back().coarse) {}

ArrayKernel Multigrid::transfer_kernel(const Level& level, const char* path) const {
    using Axis = PoissonGrid::Axis;
    int64_t halved = 0;
    for (size_t axis = 0; axis < level.grid.axes.size(); ++axis)
        halved |= is_halved(level.grid, level.coarse, axis) ? 1 << axis : 0;
    const auto drift = [](const Axis& axis) {
        return axis.length % 2 == 0 ? 0.0 : 0.5 / static_cast<double>(axis.length);
    };
    const auto mirror = [&](size_t side) {
        return as_real4(
            level.coarse.each_axis([&](const Axis& axis) { return 1 - axis.loss[side]; }));
    };
    ArrayKernel kernel = level.grid.kernel(device_, path);
    kernel.slot("HALVED", halved)
        .set("coarse_size", level.coarse.size())
        .set("drift", level.grid.each_axis(drift))
        .set("low_mirror", mirror(0))
        .set("high_mirror", mirror(1));
    return kernel;
}

ArrayKernel Multigrid::correcting_kernel(size_t index, const char* path,
                                         const std::optional<Array>& u,
                                         const Array& residual) const {
    const Level& level = levels_[index];
    const Array coarse_b = transfer_kernel(level, "solvers/poisson_restrict.glsl")
                               .set("share", static_cast<double>(level.coarse.cells()) /
                                                 static_cast<double>(level.grid.cells()))
                               .gather("fine", residual)
                               .each(level.grid.dtype, level.coarse.shape(), 4 << level.grid.rank);
    const Array correction = index + 1 < levels_.size()
                                 ? improve(index + 1, coarse_b, std::nullopt, coarse_b)
                                 : coarsest_.solve(device_, coarse_b);
    ArrayKernel kernel = transfer_kernel(level, path);
    kernel.slot("STARTED", flag(u.has_value())).gather("correction", correction);
    if (u) level.is_tiled ? kernel.gather("u", *u) : kernel.stream("u", *u);
    return kernel;
}

Array Multigrid::improve(size_t index, const Array& b, const std::optional<Array>& u,
                         const Array& residual, std::optional<Array>* remainder) const {
    const Level& level = levels_[index];
    const PoissonGrid& grid = level.grid;
    if (!level.is_tiled) {
        Array better = correcting_kernel(index, "solvers/poisson_correct.glsl", u, residual)
                           .each(grid.dtype, grid.shape(), 2 << grid.rank);
        for (const double weight : level.weights) better = grid.sweep(device_, b, better, weight);
        if (remainder != nullptr) *remainder = grid.residual(device_, b, better);
        return better;
    }

    ArrayKernel kernel = correcting_kernel(index, "solvers/poisson_smooth_tiles.comp", u, residual);
    Array better = device_.engine().allocate_pooled(grid.dtype, grid.shape());
    if (remainder != nullptr) {
        *remainder = device_.engine().allocate_pooled(grid.dtype, grid.shape());
        kernel.scatter("remainder", **remainder);
    }
    std::array<std::array<double, 4>, 2> weights{};
    for (size_t sweep = 0; sweep < level.weights.size(); ++sweep)
        weights.at(sweep / 4)[sweep % 4] = level.weights[sweep];
    const int64_t halo = std::ssize(level.weights) + (remainder != nullptr ? 1 : 0);
    const int64_t across = ceil_div(grid.axes[0].length, tile_side - 2 * halo);
    const int64_t down = ceil_div(grid.axes[1].length, tile_side - 2 * halo);
    kernel.slot("SIDE", tile_side)
        .slot("ROWS", tile_rows_per_thread)
        .slot("MEASURES", flag(remainder != nullptr))
        .lists("rows", tile_rows)
        .set("halo", halo)
        .set("tiles_across", across)
        .set("sweeps", std::ssize(level.weights))
        .set("first_weights", weights[0])
        .set("last_weights", weights[1])
        .gather("b", b)
        .scatter("smoothed", better)
        .run(across * down, tile_rows_per_thread * (6 + halo));
    return better;
}

PoissonIterate Multigrid::cycle(const Array& b, const std::optional<Array>& u,
                                const Array& residual) const {
    if (levels_.empty()) {
        const Array correction = coarsest_.solve(device_, residual);
        const Array better = u ? evaluate(device_, *u + correction) : correction;
        return {better, finest_.residual(device_, b, better)};
    }
    std::optional<Array> remainder;
    const Array better = improve(0, b, u, residual, &remainder);
    return {better, remainder.value()};
}

}  // namespace runnel
