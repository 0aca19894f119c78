#include "runnel/ops/expr/promotion.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr std::string_view kind_letters = "bifc";

/// The place of the dtype's kind in `kind_letters`.
size_t kind_rank(DType dtype) {
    return is_complex(dtype) ? 3 : is_inexact(dtype) ? 2 : is_integer(dtype) ? 1 : 0;
}

/// Python's operators that only integers fold. A long double holds any 64-bit result exactly.
std::optional<long double> folded_integers(std::string_view function, long double a,
                                           long double b) {
    const int shift = static_cast<int>(std::clamp(b, 0.0L, 16000.0L));
    if (function == "left_shift" && b >= 0) return std::ldexp(a, shift);
    if (function == "right_shift" && b >= 0) return std::floor(std::ldexp(a, -shift));
    if (b == 0 || !listed("floor_divide remainder", function)) return std::nullopt;
    const long double rest = std::fmod(a, b);
    const bool rounds_down = rest != 0 && (rest < 0) != (b < 0);
    if (function == "remainder") return rounds_down ? rest + b : rest;
    return (a - rest) / b - (rounds_down ? 1 : 0);
}

}  // namespace

DType common_dtype(std::span<const Node> nodes) {
    std::optional<DType> strong;
    std::optional<DType> weak;
    for (const Node& node : nodes) {
        std::optional<DType>& so_far = node->weak ? weak : strong;
        so_far = promoted(so_far.value_or(node->dtype), node->dtype);
    }
    if (!strong || !weak) return strong ? *strong : *weak;
    if (kind_rank(*weak) <= kind_rank(*strong)) return *strong;
    return is_inexact(*strong) ? complex_dtype(*strong) : promoted(*strong, *weak);
}

DType argument_dtype(std::string_view function, std::string_view kinds,
                     std::span<const Node> nodes) {
    const DType common = common_dtype(nodes);
    if (kinds.find(kind_letters[kind_rank(common)]) != std::string_view::npos) return common;
    const bool is_bool = common == DType::boolean;
    if (is_bool && listed("subtract negative", function))
        throw_error<TypeError>("{}: bools cannot be negated; use ^ or ~", function);
    const size_t lowest = kind_letters.find(kinds.front());
    if (kind_rank(common) > lowest || (is_bool && listed("positive sign gcd lcm", function)))
        throw_error<TypeError>("{}: it does not take {}", function, name_of(common));
    if (function == "divide") return DType::float64;
    // Each argument must fit, but not their common dtype: int16 and uint16 both fit a float32.
    constexpr std::array smallest{DType::boolean, DType::int8, DType::float32, DType::complex64};
    DType dtype = smallest.at(lowest);
    for (const Node& node : nodes) dtype = promoted(dtype, node->weak ? common : node->dtype);
    return dtype;
}

std::optional<Expr> folded(std::string_view function, std::span<const Node> nodes) {
    const auto is_plain = [](const Node& node) { return node->weak && node->is_number(); };
    if (!std::ranges::all_of(nodes, is_plain)) return std::nullopt;
    const auto result = [&]<typename Value>(Value a, Value b) -> std::optional<Value> {
        if (function == "negative") return -a;
        if (function == "add") return a + b;
        if (function == "subtract") return a - b;
        if (function == "multiply") return a * b;
        if (function == "divide") return a / b;
        return function == "power" ? std::optional<Value>(std::pow(a, b)) : std::nullopt;
    };
    const auto plain = [](auto value, DType dtype) {
        return value ? std::optional(Expr(Number(*value), dtype)) : std::nullopt;
    };
    const Number a = nodes.front()->number;
    const Number b = nodes.back()->number;
    const DType dtype = common_dtype(nodes);
    if (is_complex(dtype))
        return plain(result(std::complex<double>(a), std::complex<double>(b)), dtype);
    if (!is_inexact(dtype) && function != "divide" && (function != "power" || b.real() >= 0)) {
        std::optional<long double> whole = result(a.real(), b.real());
        if (!whole) whole = folded_integers(function, a.real(), b.real());
        // An integer has no negative zero.
        return plain(whole == 0.0L ? 0.0L : whole, DType::int64);
    }
    return plain(result(static_cast<double>(a.real()), static_cast<double>(b.real())),
                 DType::float64);
}

std::optional<Expr> compare_apart(std::string_view function, std::vector<Expr> arguments,
                                  DType dtype) {
    if (std::ranges::any_of(arguments, is_inexact, &Expr::dtype)) return std::nullopt;
    for (Expr& argument : arguments) {
        const ExprNode& node = *argument.node();
        std::array<std::byte, size_of(DType::uint64)> element{};
        if (node.weak && node.is_number() &&
            store_number(node.number, dtype, element.data()) != nullptr) {
            argument = node.number.real() < 0 ? -HUGE_VAL : HUGE_VAL;
            return call(function, arguments);
        }
    }
    if (!is_inexact(dtype)) return std::nullopt;
    const bool first_is_signed = arguments[0].dtype() != DType::uint64;
    return where(
        arguments[first_is_signed ? 0 : 1] < 0,
        call(function, {first_is_signed ? 0 : 1, first_is_signed ? 1 : 0}),
        call(function, {cast(arguments[0], DType::uint64), cast(arguments[1], DType::uint64)}));
}

}  // namespace runnel
