#include "runnel/solvers/pricing.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/solvers/checks.hpp"

namespace runnel {
namespace {

constexpr const char* bad_terms =
    ": a term is not finite, or is negative and not a rate, or the dividend is not a yearly yield "
    "between -1 and 1";
/// This limit keeps a path's loop within llvmpipe's cap.
constexpr int64_t max_dates = 100'000;
/// This limit bounds the memory of the partial sums.
constexpr int64_t groups_per_round = int64_t{1} << 16;

/// `width` is the number of columns without the optional dividend.
Array checked_terms(Device& device, const char* op, const Array& terms, int64_t width) {
    if (terms.shape().size() != 2 || (terms.shape()[1] != width && terms.shape()[1] != width + 1)) {
        throw_input_error(
            "{}: it takes rows of spot, strike, years, rate, volatility{} and perhaps dividend, "
            "not {}",
            op, width > 5 ? ", barrier" : "", describe(terms.shape()));
    }
    return as_dtype(device, terms, real_dtype_for(op, terms));
}

void check_options(const MonteCarloOptions& options) {
    require_between("monte-carlo", "paths", options.paths, 2, INT32_MAX);
    require_between("monte-carlo", "dates", options.dates, 1, max_dates);
    if (!has_barrier(options.payoff) && (options.barrier || options.discrete)) {
        throw_input_error("monte-carlo: a barrier needs a payoff such as up-and-out");
    }
    if (options.barrier && !(*options.barrier >= 0)) {
        throw_input_error("monte-carlo: the barrier is at least 0, not {}", *options.barrier);
    }
}

}  // namespace

Array black_scholes(Device& device, const Array& terms, bool greeks) {
    const Array real = checked_terms(device, "black-scholes", terms, 5);
    const int64_t rows = real.shape()[0];
    const int64_t columns = greeks ? 10 : 2;
    // In doubles a thread prices one option: they are bound by arithmetic, and slow to compile.
    const int64_t each = real.dtype() == DType::float32 ? 4 : 1;
    Array prices = device.engine().allocate_pooled(real.dtype(), {rows, columns});
    ArrayKernel(device, "solvers/black_scholes.comp")
        .slot("REAL", glsl_type(real.dtype()))
        .slot("DOUBLE", flag(real.dtype() == DType::float64))
        .slot("DIVIDEND", flag(real.shape()[1] > 5))
        .slot("COLUMNS", columns)
        .slot("EACH", each)
        .gather("terms", real)
        .scatter("prices", prices)
        .alarm(std::string("black-scholes") + bad_terms)
        .run(ceil_div(rows, ArrayKernel::threads * each));
    return prices;
}

Array monte_carlo(Device& device, const Array& terms, const MonteCarloOptions& options) {
    check_options(options);
    const Payoff payoff = options.payoff;
    const int64_t required = has_barrier(payoff) && !options.barrier ? 6 : 5;
    const Array real = checked_terms(device, "monte-carlo", terms, required);
    const int64_t width = real.shape()[1];
    const int64_t rows = real.shape()[0];
    const int64_t dates = payoff == Payoff::european ? 1 : options.dates;
    const int64_t paths_per_thread = std::clamp<int64_t>(1024 / dates, 1, 64);
    const int64_t paths_per_group = paths_per_thread * ArrayKernel::threads;
    const int64_t groups_per_row = std::clamp<int64_t>(
        groups_per_round / std::max<int64_t>(rows, 1), 1, ceil_div(options.paths, paths_per_group));

    const Array sums = device.engine().allocate_pooled(DType::float64, {rows, groups_per_row, 4});
    const auto sum_from = [&](int64_t first_path) {
        ArrayKernel(device, "solvers/price_paths.comp")
            .slot("REAL", glsl_type(real.dtype()))
            .slot("UNROLL", wants_short_code(device.engine().capabilities()) ? 1 : 4)
            .slot("ARITHMETIC", flag(payoff == Payoff::asian))
            .slot("GEOMETRIC", flag(payoff == Payoff::geometric_asian))
            .slot("BARRIER", flag(has_barrier(payoff)))
            .gather("terms", real)
            .scatter("sums", sums)
            .set("seed", std::array{options.seed & UINT32_MAX, options.seed >> 32})
            .set("width", width)
            .set("has_dividend", width > required)
            .set("dates", dates)
            .set("groups_per_row", groups_per_row)
            .set("paths_per_thread", paths_per_thread)
            .set("first_path", first_path)
            .set("paths", options.paths)
            .set("side", payoff == Payoff::up_and_out || payoff == Payoff::up_and_in ? 1.0 : -1.0)
            .set("knocks_in", payoff == Payoff::up_and_in || payoff == Payoff::down_and_in)
            .set("watches_between", !options.discrete)
            .set("every_barrier", options.barrier.value_or(0))
            .alarm(std::string("monte-carlo") + bad_terms)
            .run(rows * groups_per_row, 2 * paths_per_thread * dates);
        return sum(device, sums, 1);
    };
    const int64_t paths_per_round = groups_per_row * paths_per_group;
    Array totals = sum_from(0);
    for (int64_t first = paths_per_round; first < options.paths; first += paths_per_round) {
        totals = evaluate(device, totals + sum_from(first));
    }
    return ArrayKernel(device, "solvers/price_means.glsl")
        .gather("sums", totals)
        .gather("terms", real)
        .set("paths", static_cast<double>(options.paths))
        .set("width", width)
        .set("has_dividend", width > required)
        .each(real.dtype(), {rows, 4}, 16);
}

}  // namespace runnel
