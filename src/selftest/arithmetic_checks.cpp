// The checks of expressions' arithmetic, against the bounds that docs/ops.md gives.

#include <cmath>
#include <limits>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "selftest/answers.hpp"
#include "selftest/check.hpp"

namespace runnel::selftest {
namespace {

constexpr int64_t operand_count = 4099;
constexpr double function_ulps = 8;

using Exact = std::vector<long double>;

/// Positive numbers, spread evenly over the exponents from -`exponent` to `exponent`.
template <typename T>
HostArray spread_operands(double exponent, unsigned seed) {
    HostArray operands = sample(dtype_of<T>(), {operand_count}, -exponent, exponent, seed);
    for (T& value : operands.values<T>()) value = std::exp2(value);
    return operands;
}

template <typename T>
Finding check_division(Device& device) {
    HostArray a = spread_operands<T>(40, 1);
    HostArray b = spread_operands<T>(40, 2);
    const std::span<T> dividends = a.values<T>();
    const std::span<T> divisors = b.values<T>();
    // A product with a reciprocal misses whole quotients such as 147 / 49.
    for (int whole = 1; whole <= 1000; ++whole) {
        dividends[whole] = static_cast<T>(-3 * whole);
        divisors[whole] = static_cast<T>(whole);
    }
    Exact expected(operand_count);
    std::ranges::transform(dividends, divisors, expected.begin(), std::divides<T>());
    const Expr quotients = Expr(upload(device, a)) / upload(device, b);
    return {"expression", ulp_error(download(device, evaluate(device, quotients)), expected)};
}

/// `reference` is the function on the host.
template <typename T>
Check function_check(const std::string& name, double exponent, double tolerance,
                     long double (*reference)(T)) {
    const auto run = [=](Device& device) {
        const HostArray operands = spread_operands<T>(exponent, 1);
        Exact expected(operand_count);
        std::ranges::transform(operands.values<T>(), expected.begin(), reference);
        const Array results = evaluate(device, call(name, {upload(device, operands)}));
        return Finding{"expression", ulp_error(download(device, results), expected)};
    };
    return {format_text("{}-{}", name, 8 * sizeof(T)), Measure::ulps, tolerance, run};
}

// The host's quotients and roots are rounded correctly in their own type, and must be matched.
template <typename T>
Checks checks_of() {
    return {
        {format_text("divide-{}", 8 * sizeof(T)), Measure::ulps, 0, check_division<T>},
        function_check<T>("sqrt", 100, 0, [](T x) -> long double { return std::sqrt(x); }),
        function_check<T>("exp", 6, function_ulps, [](T x) { return expl(x); }),
        function_check<T>("log", 100, function_ulps, [](T x) { return logl(x); }),
        function_check<T>("sin", 16, function_ulps, [](T x) { return sinl(x); }),
    };
}

/// A device may keep subnormal floats or flush them to 0. Only another result is wrong.
Finding check_subnormals(Device& device) {
    HostArray operands = sample(DType::float32, {operand_count}, 1, 1000);
    const std::span<float> values = operands.values<float>();
    Doubles kept(operand_count);
    Doubles flushed(operand_count);
    for (int64_t at = 0; at < operand_count; ++at) {
        // The normal numbers between them tell flushing from a kernel that writes only zeros.
        const bool is_normal = at % 2 == 0;
        values[at] =
            std::floor(values[at]) * (is_normal ? 1 : std::numeric_limits<float>::denorm_min());
        kept[at] = 3.0 * values[at];
        flushed[at] = is_normal ? kept[at] : 0;
    }
    std::vector<std::string> behaviours;
    double wrong = 0;
    for (const Backend backend : {Backend::compute, Backend::fragment}) {
        const Array tripled = evaluate(device, Expr(upload(device, operands)) * 3, backend);
        const Doubles found = doubles_of(download(device, tripled));
        const double not_kept = mismatches(found, kept);
        const double not_flushed = mismatches(found, flushed);
        behaviours.push_back(
            format_text("{} {}", name_of(backend), not_kept < not_flushed ? "keeps" : "flushes"));
        wrong += std::min(not_kept, not_flushed);
    }
    return {format_text("{}", fmt::join(behaviours, ", ")), wrong};
}

}  // namespace

Checks arithmetic_checks() {
    Checks checks = checks_of<float>();
    checks.push_back({"subnormals", Measure::mismatches, 0, check_subnormals});
    std::ranges::move(checks_of<double>(), std::back_inserter(checks));
    return checks;
}

}  // namespace runnel::selftest
