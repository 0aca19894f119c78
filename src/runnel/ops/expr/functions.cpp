// NumPy's elementwise functions: which dtypes each takes and gives, and its GLSL.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {
namespace {

constexpr int long_function_cost = 16;

/// A set of functions with the same typing rules. Each member is listed as name:arity.
struct Family {
    std::string_view members;
    /// The kinds that the GLSL takes: b for bools, i for integers, f for floats and c for complex
    /// numbers. An argument of an earlier kind is converted.
    std::string_view kinds;
    enum class Result : uint8_t { same, boolean, part } result;
    /// The float version takes many instructions, and needs real.glsl.
    bool is_long = false;
};
using Result = Family::Result;

constexpr std::array families{
    Family{"add:2 multiply:2", "bifc", Result::same},
    Family{"subtract:2 negative:1 conj:1", "ifc", Result::same},
    Family{"minimum:2 maximum:2", "bif", Result::same},
    Family{"sign:1", "if", Result::same},
    Family{"floor_divide:2 remainder:2 power:2", "if", Result::same, true},
    Family{"bitwise_and:2 bitwise_or:2 bitwise_xor:2 invert:1", "bi", Result::same},
    Family{"left_shift:2 right_shift:2", "i", Result::same},
    Family{"floor:1 ceil:1 trunc:1 rint:1", "bif", Result::same},
    Family{"divide:2", "fc", Result::same},
    Family{"exp:1", "fc", Result::same, true},
    Family{"sqrt:1 expm1:1 log:1 log2:1 log10:1 log1p:1 sin:1 cos:1 tan:1 arcsin:1 arccos:1 "
           "arctan:1 arctan2:2 sinh:1 cosh:1 tanh:1",
           "f", Result::same, true},
    Family{"equal:2 not_equal:2", "bifc", Result::boolean},
    Family{"less:2 less_equal:2 greater:2 greater_equal:2", "bif", Result::boolean},
    Family{"isnan:1 isfinite:1", "fc", Result::boolean},
    Family{"isinf:1", "f", Result::boolean},
    Family{"absolute:1 real:1 imag:1", "bifc", Result::part},
    Family{"angle:1", "c", Result::part, true},
};

/// The functions that belong to no family, apart from the casts.
constexpr std::string_view unusual_functions = "where clip";

const std::map<std::string_view, std::string_view> aliases{
    {"abs", "absolute"}, {"pow", "power"},     {"mod", "remainder"},
    {"round", "rint"},   {"asin", "arcsin"},   {"acos", "arccos"},
    {"atan", "arctan"},  {"atan2", "arctan2"}, {"conjugate", "conj"}};

/// Bools are uints of 0 or 1, and differ from those only in these functions.
const std::map<std::string_view, const char*> on_bools{{"add", "{0} | {1}"},
                                                       {"invert", "{0} ^ 1u"}};

struct Function {
    const Family* family;
    size_t arity;
};

const std::unordered_map<std::string_view, Function>& function_table() {
    static const auto table = [] {
        std::unordered_map<std::string_view, Function> all;
        for (const Family& family : families) {
            for (const std::string_view member : split(family.members, ' ')) {
                all[member.substr(0, member.size() - 2)] = {
                    &family, static_cast<size_t>(member.back() - '0')};
            }
        }
        return all;
    }();
    return table;
}

constexpr std::string_view kind_letters = "bifc";

/// The place of the dtype's kind in `kind_letters`.
size_t kind_rank(DType dtype) {
    return is_complex(dtype) ? 3 : is_inexact(dtype) ? 2 : is_integer(dtype) ? 1 : 0;
}

/// A plain number never widens an array of its own kind or a higher one.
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

/// The dtype that the arguments are converted to.
DType argument_dtype(std::string_view function, const Family& family, std::span<const Node> nodes) {
    const DType dtype = common_dtype(nodes);
    if (family.kinds.find(kind_letters[kind_rank(dtype)]) != std::string_view::npos) return dtype;
    if (dtype == DType::boolean && listed("subtract negative", function))
        throw_error<TypeError>("{}: bools cannot be negated; use ^ or ~", function);
    const size_t lowest = kind_letters.find(family.kinds.front());
    if (kind_rank(dtype) > lowest)
        throw_error<TypeError>("{}: it does not take {}", function, name_of(dtype));
    if (function == "divide") return DType::float64;
    constexpr std::array smallest{DType::boolean, DType::int8, DType::float32, DType::complex64};
    return promoted(dtype, smallest.at(lowest));
}

/// Folds arithmetic on plain numbers as Python would, so that 2**40 and -1 stay plain numbers.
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
    if (!is_inexact(dtype) && function != "divide" && (function != "power" || b.real() >= 0))
        return plain(result(a.real(), b.real()), DType::int64);
    return plain(result(static_cast<double>(a.real()), static_cast<double>(b.real())),
                 DType::float64);
}

Expr select(const std::vector<Node>& nodes) {
    const DType dtype = common_dtype(std::span(nodes).subspan(1));
    return Expr(function_node("where", "{0} != 0u ? {1} : {2}",
                              {converted(nodes[0], DType::boolean), converted(nodes[1], dtype),
                               converted(nodes[2], dtype)},
                              dtype));
}

/// Compares integers that no integer dtype holds both of: an array and a plain number outside its
/// range, or a signed integer and a uint64.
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

/// Handles the cases in which the general function would be slower, less exact or missing.
std::optional<Expr> shortcut(std::string_view function, const std::vector<Node>& nodes,
                             DType dtype) {
    const Expr first(nodes.front());
    const ExprNode& last = *nodes.back();
    if (function == "power" && last.is_number()) {
        if (last.number == 2.0L) return first * first;
        if (last.number == 0.5L) return sqrt(first);
        if (is_integer(dtype) && last.number.real() < 0) {
            throw_input_error(
                "power: an integer cannot be raised to a negative power; cast it to a float");
        }
    }
    if (nodes.size() > 1 || is_complex(dtype)) return std::nullopt;
    if (function == "real" || function == "conj") return first;
    if (function == "imag") return where(first == first, cast(0, dtype), cast(0, dtype));
    if (!is_inexact(dtype) && listed("floor ceil trunc rint", function)) return first;
    return std::nullopt;
}

std::string pattern_of(std::string_view function, size_t arity, DType dtype, DType result) {
    if (dtype == DType::boolean && on_bools.contains(function)) return on_bools.at(function);
    std::string pattern = glsl_type(result);
    pattern.append("(rn_").append(function).append(arity == 1 ? "({0}))" : "({0}, {1}))");
    return wrapped_glsl(pattern, result);
}

Expr apply_family(std::string_view function, const Family& family,
                  const std::vector<Expr>& arguments, std::vector<Node> nodes) {
    const DType dtype = argument_dtype(function, family, nodes);
    if (family.result == Result::boolean && nodes.size() == 2) {
        if (auto compared = compare_apart(function, arguments, dtype)) return *compared;
    }
    for (Node& node : nodes) node = converted(node, dtype);
    if (auto quicker = shortcut(function, nodes, dtype)) return *quicker;

    const DType result = family.result == Result::boolean ? DType::boolean
                         : family.result == Result::part  ? real_dtype(dtype)
                                                          : dtype;
    std::string pattern = pattern_of(function, nodes.size(), dtype, result);
    const Node node = function_node(function, std::move(pattern), std::move(nodes), result);
    if (family.is_long && function != "sqrt") node->cost = long_function_cost;
    if (family.is_long && is_inexact(dtype)) node->libraries |= glsl_library::real;
    if (is_complex(dtype)) node->libraries |= glsl_library::real | glsl_library::complex;
    if (function == "power" && kind_of(dtype) == DTypeKind::signed_integer)
        node->alarm = "power: an integer cannot be raised to a negative power";
    return Expr(node);
}

void require_count(std::string_view function, size_t given, size_t wanted) {
    if (given == wanted) return;
    throw_input_error("{}: it takes {} argument{}, not {}", function, wanted,
                      wanted == 1 ? "" : "s", given);
}

}  // namespace

Expr call(std::string_view function, const std::vector<Expr>& arguments) {
    if (const auto alias = aliases.find(function); alias != aliases.end()) function = alias->second;
    std::vector<Node> nodes;
    nodes.reserve(arguments.size());
    for (const Expr& argument : arguments) nodes.push_back(argument.node());
    if (const auto found = function_table().find(function); found != function_table().end()) {
        require_count(function, nodes.size(), found->second.arity);
        if (auto number = folded(function, nodes)) return *number;
        return apply_family(function, *found->second.family, arguments, std::move(nodes));
    }
    if (listed(unusual_functions, function)) {
        require_count(function, nodes.size(), 3);
        if (function == "where") return select(nodes);
        return minimum(maximum(arguments[0], arguments[1]), arguments[2]);
    }
    if (std::ranges::count(dtype_table, function, &DTypeInfo::name) == 0)
        throw_input_error("unknown function '{}'; {}", function,
                          suggest(function, function_names()));
    require_count(function, nodes.size(), 1);
    return cast(arguments[0], parse_dtype(function));
}

std::vector<std::string> function_names() {
    std::vector<std::string> names;
    for (const std::string_view name : split(unusual_functions, ' ')) names.emplace_back(name);
    for (const DTypeInfo& info : dtype_table) names.emplace_back(info.name);
    for (const auto& [name, function] : function_table()) names.emplace_back(name);
    for (const auto& [alias, name] : aliases) names.emplace_back(alias);
    std::ranges::sort(names);
    return names;
}

}  // namespace runnel
