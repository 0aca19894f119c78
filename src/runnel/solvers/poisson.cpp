#include "runnel/solvers/poisson.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/ops/signal/fft.hpp"
#include "runnel/solvers/checks.hpp"
#include "runnel/solvers/multigrid.hpp"

namespace runnel {
namespace {

double epsilon_of(DType dtype) {
    return dtype == DType::float32 ? FLT_EPSILON : DBL_EPSILON;
}

double norm_of(Device& device, const Expr& values) {
    return number_in(device, reduce_axis(device, "poisson", norm_spec(values), {}, DType::float64));
}

Array zeros_on(Device& device, const PoissonGrid& grid) {
    Array zeros = device.engine().allocate_pooled(grid.dtype, grid.shape());
    fill_with_zeros(zeros);
    return zeros;
}

Array without_mean(Device& device, const Array& values) {
    return evaluate(device, values - mean(device, values));
}

void check_problem(const Array& f, const PoissonOptions& options) {
    if (f.shape().empty() || f.shape().size() > 3)
        throw_input_error("poisson: f has 1 to 3 axes, not {}", f.shape().size());
    if (options.guess && options.guess->shape() != f.shape()) {
        throw_input_error("poisson: the guess is {}, but f is {}", describe(options.guess->shape()),
                          describe(f.shape()));
    }
    if (!(options.shift >= 0) || std::isinf(options.shift))
        throw_input_error("poisson: the shift is 0 or more, not {}", options.shift);
    if (options.tolerance && !(*options.tolerance > 0))
        throw_input_error("poisson: tol is above 0, not {}", *options.tolerance);
    require_between("poisson", "max-cycles", options.max_cycles, 1, INT32_MAX);
    if (options.order < 2 || options.order > 8 || options.order % 2 != 0)
        throw_input_error("poisson: the order is 2, 4, 6 or 8, not {}", options.order);
    for (const PoissonAxis& axis : std::span(options.axes).first(f.shape().size())) {
        const bool has_mirrors = std::ranges::all_of(axis.sides, [](const PoissonSide& side) {
            return side.of_value == 0 && side.target == 0;
        });
        if (options.order > 2 && !axis.wraps && !has_mirrors) {
            throw_input_error(
                "poisson: at order {}, each side is wrap or mirror; other sides need order 2",
                options.order);
        }
        if (!(axis.spacing > 0) || !std::isnormal(axis.spacing * axis.spacing))
            throw_input_error("poisson: a spacing is from 1e-150 to 1e150, not {}", axis.spacing);
        for (const auto& [a, b, target] : axis.sides) {
            if (a >= 0 && b >= 0 && a + b > 0 && std::isfinite(a + b + target)) continue;
            throw_input_error(
                "poisson: a side holds {} u + {} du/dn = {}; those factors must have one sign, and "
                "cannot both be 0",
                a, b, target);
        }
    }
}

/// The system Au = b. It is the user's equation times -`scale`, which brings the stencil's weights
/// to at most 1 whatever the units.
struct PoissonSystem {
    PoissonGrid grid;
    double scale = 1;
    /// What the low and the high sides add to b in the cells beside them, x first.
    std::array<std::array<double, 3>, 2> sources{};

    PoissonSystem(const Shape& shape, DType dtype, const PoissonOptions& options)
        : grid{dtype, static_cast<int>(shape.size())} {
        double largest = options.shift;
        for (int at = 0; at < grid.rank; ++at)
            largest = std::max(largest, std::pow(options.axes.at(at).spacing, -2));
        scale = 1 / largest;
        grid.shift = options.shift * scale;
        grid.order = options.order;
        for (int at = 0; at < grid.rank; ++at) {
            const auto& [spacing, wraps, sides] = options.axes.at(at);
            PoissonGrid::Axis& axis = grid.axes.at(at);
            axis = {shape[grid.rank - 1 - at], scale / (spacing * spacing), wraps};
            for (size_t side = 0; side < sides.size() && !wraps; ++side) {
                const double weight =
                    sides[side].of_value / 2 + sides[side].of_derivative / spacing;
                axis.loss[side] = sides[side].of_value / weight;
                sources[side].at(at) = axis.coupling * sides[side].target / weight;
            }
        }
    }

    Array right_side(Device& device, const Array& f) const {
        return grid.kernel(device, "solvers/poisson_right_side.glsl")
            .set("root_of_scale", std::sqrt(scale))
            .set("low_source", as_real4(sources[0]))
            .set("high_source", as_real4(sources[1]))
            .stream("f", as_dtype(device, f, grid.dtype))
            .each(grid.dtype, grid.shape());
    }
};

/// Explains a norm that is not finite. In work that repeats, the cause is a run that has blown up.
[[noreturn]] void refuse_non_finite(Device& device, const Array& f, const PoissonOptions& options) {
    if (device.engine().is_repeating())
        throw_run_error("poisson: f, the guess or the solution has a NaN or an infinity");
    require_finite(device, "poisson", "right side", f);
    if (options.guess) require_finite(device, "poisson", "guess", *options.guess);
    throw_run_error("poisson: the solution is too large for {}; change the units",
                    name_of(real_dtype_for("poisson", f)));
}

PoissonMethod choose_method(const PoissonGrid& grid, PoissonMethod wanted) {
    if (wanted == PoissonMethod::fft && !has_fourier_modes(grid)) {
        throw_input_error(
            "poisson: the FFT needs sides that wrap, or hold a value or a derivative at the face; "
            "use multigrid");
    }
    if (grid.order > 2 && wanted == PoissonMethod::multigrid)
        throw_input_error("poisson: multigrid is of order 2, not {}; use the FFT, or order 2",
                          grid.order);
    if (grid.order > 2) return PoissonMethod::fft;
    if (wanted != PoissonMethod::automatic) return wanted;
    // Walls would multiply the cells to transform.
    const bool is_periodic = std::ranges::all_of(grid.axes, [](const PoissonGrid::Axis& axis) {
        return axis.wraps && axis.length <= longest_fft;
    });
    return is_periodic && !SmallPoissonSolver::takes(grid) ? PoissonMethod::fft
                                                           : PoissonMethod::multigrid;
}

/// Notices when further cycles cannot improve a solution. Rounding u to its dtype leaves a residual
/// that grows with the square of the grid's side. Smooth errors hide below that, so the solution
/// must have stopped changing too.
class RoundingFloor {
public:
    RoundingFloor(Device& device, const PoissonGrid& grid, double b_norm)
        : device_(device), grid_(grid), b_norm_(b_norm), epsilon_(epsilon_of(grid.dtype)) {}

    /// `before` is the solution of the cycle before, or null if the method is exact.
    bool is_reached(const Array& u, double residual, const Array* before) {
        constexpr double margin = 8;
        const double u_norm = norm_of(device_, u);
        if (residual > margin * epsilon_ * (1 + grid_.max_eigenvalue() * u_norm / b_norm_))
            return false;
        if (before == nullptr) return true;
        const double change = norm_of(device_, u - *before);
        return change > std::exchange(last_change_, change) / 2 ||
               change <= margin * epsilon_ * u_norm;
    }

private:
    Device& device_;
    const PoissonGrid& grid_;
    double b_norm_;
    double epsilon_;
    double last_change_ = HUGE_VAL;
};

/// Cycles until the residual is small enough, or is not finite.
PoissonResult iterate(Device& device, const PoissonGrid& grid, const Array& b, double b_norm,
                      PoissonMethod method, const PoissonOptions& options) {
    const double tolerance =
        options.tolerance.value_or(grid.dtype == DType::float32 ? 1e-6 : 1e-10);
    std::optional<Multigrid> multigrid;
    if (method == PoissonMethod::multigrid) multigrid.emplace(device, grid);
    RoundingFloor floor(device, grid, b_norm);
    std::optional<Array> u;
    Array remainder = b;
    double residual = 1;
    const auto adopt = [&](PoissonIterate next) {
        u = std::move(next.u);
        remainder = std::move(next.residual);
        residual = norm_of(device, remainder) / b_norm;
    };
    const auto with_residual = [&](const Array& values) {
        return PoissonIterate{values, grid.residual(device, b, values)};
    };
    if (options.guess && multigrid) {
        const Array guess = evaluate(device, cast(*options.guess, grid.dtype));
        adopt(with_residual(grid.is_singular() ? without_mean(device, guess) : guess));
    }

    int cycles = 0;
    bool is_at_floor = false;
    while (std::isfinite(residual) && !is_at_floor && (!u || residual > tolerance)) {
        if (cycles++ == options.max_cycles) {
            throw_run_error(
                "poisson did not converge: after {} cycles the residual is {:.3g}, above {}; raise "
                "max-cycles",
                options.max_cycles, residual, tolerance);
        }
        const std::optional<Array> before = u;
        const double residual_before = residual;
        if (multigrid) {
            adopt(multigrid->cycle(b, u, remainder));
        } else {
            const Array correction = solve_by_fft(device, grid, remainder);
            adopt(with_residual(u ? evaluate(device, *u + correction) : correction));
        }
        if (residual > tolerance) {
            // A second transform can lower the residual a little, which a stated tolerance may
            // need.
            const bool is_exact = !multigrid && !options.tolerance;
            const bool has_stalled = before && residual > residual_before / 2;
            is_at_floor = (is_exact || has_stalled) &&
                          floor.is_reached(*u, residual, is_exact ? nullptr : &*before);
        }
        // Interpolation along odd axes lets the mean drift.
        if (multigrid && grid.is_singular() && (is_at_floor || residual <= tolerance))
            adopt(with_residual(without_mean(device, *u)));
    }
    if (options.tolerance && is_at_floor && residual > tolerance) {
        throw_run_error(
            "poisson did not converge: rounding to {} keeps the residual at {:.3g} on this grid, "
            "above {}; leave tol out to get the closest solution{}",
            name_of(grid.dtype), residual, tolerance,
            grid.dtype == DType::float32 ? ", or use float64" : "");
    }
    return {u.value(), residual, cycles, method};
}

}  // namespace

PoissonResult poisson(Device& device, const Array& f, const PoissonOptions& options) {
    check_problem(f, options);
    if (options.guess) require_real("poisson", *options.guess);
    const PoissonSystem system(f.shape(), real_dtype_for("poisson", f), options);
    const PoissonGrid& grid = system.grid;
    const PoissonMethod method = choose_method(grid, options.method);
    if (f.size() == 0) return {.u = zeros_on(device, grid), .method = method};

    Array b = system.right_side(device, f);
    double b_norm = norm_of(device, b);
    if (!std::isfinite(b_norm)) refuse_non_finite(device, f, options);
    double excess = 0;
    if (grid.is_singular()) {
        const double epsilon = epsilon_of(grid.dtype);
        const double b_mean = number_in(device, mean(device, b));
        const double whole_norm = b_norm;
        b = evaluate(device, b - b_mean);
        if (std::abs(b_mean) * std::sqrt(grid.cells()) > std::sqrt(epsilon) * whole_norm) {
            excess = -b_mean / system.scale;
            // The mean was rounded, and what that leaves may be large beside the rest.
            b = without_mean(device, b);
            b_norm = norm_of(device, b);
            if (b_norm <= epsilon * whole_norm / 16) b_norm = 0;
        }
    }
    PoissonResult result = b_norm == 0
                               ? PoissonResult{.u = zeros_on(device, grid), .method = method}
                               : iterate(device, grid, b, b_norm, method, options);
    if (!std::isfinite(result.residual)) refuse_non_finite(device, f, options);
    result.excess = excess;
    return result;
}

}  // namespace runnel
