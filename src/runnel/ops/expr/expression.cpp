// Builds expressions, and works out their types and shapes.
#include <algorithm>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {
namespace {

using Node = std::shared_ptr<const ExprNode>;

constexpr int max_expression_depth = 2000;
constexpr int function_cost = 16;

/// A set of functions with the same typing rules. Each member is listed as name:arity.
struct Family {
    std::string_view members;
    /// The kinds of argument accepted: i for integers, f for floats, c for complex.
    std::string_view kinds;
    enum class Result { same, real, boolean, part } result;
};
using Result = Family::Result;

constexpr std::array<Family, 11> families{{
    {"add:2 subtract:2 multiply:2 negative:1", "ifc", Result::same},
    {"floor_divide:2 remainder:2 power:2 minimum:2 maximum:2 sign:1", "if", Result::same},
    {"bitwise_and:2 bitwise_or:2 bitwise_xor:2 invert:1 left_shift:2 right_shift:2", "i",
     Result::same},
    {"floor:1 ceil:1 trunc:1 rint:1", "if", Result::same},
    {"conj:1", "ifc", Result::same},
    {"divide:2 exp:1", "ifc", Result::real},
    {"sqrt:1 expm1:1 log:1 log2:1 log10:1 log1p:1 sin:1 cos:1 tan:1 arcsin:1 arccos:1 arctan:1 "
     "arctan2:2 sinh:1 cosh:1 tanh:1",
     "if", Result::real},
    {"equal:2 not_equal:2 isnan:1 isfinite:1", "ifc", Result::boolean},
    {"less:2 less_equal:2 greater:2 greater_equal:2 isinf:1", "if", Result::boolean},
    {"absolute:1 real:1 imag:1", "ifc", Result::part},
    {"angle:1", "c", Result::part},
}};

/// The functions that belong to no family.
constexpr std::string_view unusual_functions =
    "where clip float32 float64 int32 uint32 complex64 bool";

const std::map<std::string_view, std::string_view> aliases{
    {"abs", "absolute"}, {"pow", "power"},     {"mod", "remainder"},
    {"round", "rint"},   {"asin", "arcsin"},   {"acos", "arccos"},
    {"atan", "arctan"},  {"atan2", "arctan2"}, {"conjugate", "conj"}};

const std::map<std::string_view, const char*> on_bools{
    {"add", "{0} || {1}"},         {"maximum", "{0} || {1}"}, {"bitwise_or", "{0} || {1}"},
    {"multiply", "{0} && {1}"},    {"minimum", "{0} && {1}"}, {"bitwise_and", "{0} && {1}"},
    {"bitwise_xor", "{0} != {1}"}, {"invert", "!{0}"}};

char kind_of(DType dtype) {
    return is_integer(dtype) ? 'i' : dtype == DType::complex64 ? 'c' : 'f';
}

Shape broadcast(std::string_view function, const Shape& a, const Shape& b) {
    Shape result = a.size() > b.size() ? a : b;
    for (size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
        const int64_t first = a[a.size() - back];
        const int64_t second = b[b.size() - back];
        if (first != second && first != 1 && second != 1) {
            throw_input_error("{}: the shapes {} and {} do not broadcast", function, describe(a),
                              describe(b));
        }
        result[result.size() - back] = first == 1 ? second : first;
    }
    return result;
}

ExprNode applied(std::string_view function, std::string pattern, std::vector<Node> arguments,
                 DType dtype) {
    ExprNode node{.dtype = dtype, .weak = true, .pattern = std::move(pattern)};
    for (const Node& argument : arguments) {
        node.shape = broadcast(function, node.shape, argument->shape);
        node.depth = std::max(node.depth, argument->depth + 1);
        node.weak &= argument->weak;
    }
    if (node.depth > max_expression_depth) {
        throw_input_error("an expression nests at most {} deep; evaluate a part of it",
                          max_expression_depth);
    }
    node.arguments = std::move(arguments);
    return node;
}

Node shared(ExprNode node) {
    return std::make_shared<const ExprNode>(std::move(node));
}

Node as_bool(const Node& node) {
    if (node->boolean) return node;
    ExprNode result = applied("bool", "is_nonzero({0})", {node}, DType::int32);
    result.boolean = true;
    return shared(std::move(result));
}

bool fits(double number, DType dtype) {
    if (dtype == DType::int32) return number >= INT32_MIN && number <= INT32_MAX;
    return dtype != DType::uint32 || (number >= 0 && number <= UINT32_MAX);
}

Node converted(const Node& node, DType dtype) {
    const char from = kind_of(node->dtype);
    if (from == 'c' && dtype != DType::complex64) {
        throw_input_error("a cast would drop imaginary parts; use real, imag or abs");
    }
    if (node->is_number() && (from == 'i' || !is_integer(dtype))) {
        if (!fits(node->number.real(), dtype)) {
            throw_input_error("the number {} does not fit {}", node->number.real(), name_of(dtype));
        }
        ExprNode number = *node;
        number.dtype = dtype;
        return shared(std::move(number));
    }
    if (node->dtype == dtype && !node->boolean) return node;
    const std::string type = glsl_type(dtype);
    std::string pattern = dtype == DType::complex64          ? "vec2({0}, 0)"
                          : from == 'f' && is_integer(dtype) ? "rn_cast_" + type + "(double({0}))"
                                                             : type + "({0})";
    return shared(applied("cast", std::move(pattern), {node}, dtype));
}

/// A number, or a bool, never widens an array of its own kind or a higher one.
DType common_dtype(const std::vector<Node>& nodes) {
    std::optional<DType> strong;
    std::optional<DType> weak;
    for (const Node& node : nodes) {
        if (node->boolean) continue;
        std::optional<DType>& so_far = node->weak ? weak : strong;
        so_far = promoted(so_far.value_or(node->dtype), node->dtype);
    }
    if (!strong || !weak) return strong.value_or(weak.value_or(DType::int32));
    constexpr std::string_view kinds = "ifc";
    return kinds.find(kind_of(*weak)) > kinds.find(kind_of(*strong)) ? *weak : *strong;
}

std::vector<Node> all_converted(std::vector<Node> nodes, DType dtype) {
    for (Node& node : nodes) node = converted(node, dtype);
    return nodes;
}

/// Folds arithmetic on plain numbers as Python would, so that 2**40 and -1 stay plain numbers.
std::optional<Expr> folded(std::string_view function, const std::vector<Node>& nodes) {
    if (!std::ranges::all_of(nodes,
                             [](const Node& node) { return node->weak && node->is_number(); })) {
        return std::nullopt;
    }
    const std::complex<double> a = nodes.front()->number;
    const std::complex<double> b = nodes.back()->number;
    const char kind = kind_of(common_dtype(nodes));
    if (kind == 'c' && function == "power") return std::nullopt;
    const bool is_real = kind != 'c';
    const std::map<std::string_view, std::complex<double>> results{
        {"negative", -a},
        {"add", a + b},
        {"subtract", a - b},
        {"multiply", is_real ? a.real() * b.real() : a * b},
        {"divide", is_real ? a.real() / b.real() : a / b},
        {"power", std::pow(a.real(), b.real())}};
    if (!results.contains(function)) return std::nullopt;
    const std::complex<double> value = results.at(function);
    if (!is_real) return value;
    const bool whole =
        kind == 'i' && function != "divide" && (function != "power" || b.real() >= 0);
    ExprNode number{
        .dtype = whole ? DType::int32 : DType::float64, .weak = true, .number = value.real()};
    return Expr(shared(std::move(number)));
}

Expr select(const std::vector<Node>& nodes) {
    std::vector<Node> values{nodes[1], nodes[2]};
    const bool boolean = nodes[1]->boolean && nodes[2]->boolean;
    const DType dtype = common_dtype(values);
    if (!boolean) values = all_converted(values, dtype);
    ExprNode node =
        applied("where", "{0} ? {1} : {2}", {as_bool(nodes[0]), values[0], values[1]}, dtype);
    node.boolean = boolean;
    return Expr(shared(std::move(node)));
}

/// Handles the cases in which the general function would be slower, less exact or missing.
std::optional<Expr> shortcut(std::string_view function, const std::vector<Expr>& arguments,
                             DType dtype) {
    const Expr first(converted(arguments.front().node(), dtype));
    const ExprNode& last = *arguments.back().node();
    if (function == "power" && last.is_number()) {
        if (last.number == 2.0) return first * first;
        if (last.number == 0.5) return sqrt(first);
        if (is_integer(dtype) && last.number.real() < 0) {
            throw_input_error(
                "power: an integer cannot be raised to a negative power; cast it to a float");
        }
    }
    if (dtype != DType::complex64 && listed("real conj", function)) return first;
    if (dtype != DType::complex64 && function == "imag")
        return where(call("isnan", {first}), 0, cast(0, dtype));
    if (is_integer(dtype) && listed("floor ceil trunc rint", function)) return first;
    return std::nullopt;
}

Expr apply_family(std::string_view function, const Family& family,
                  const std::vector<Expr>& arguments, const std::vector<Node>& nodes) {
    if (std::ranges::all_of(nodes, [](const Node& node) { return node->boolean; })) {
        if (listed("subtract negative", function))
            throw_input_error("{}: bools cannot be negated; use ^ or ~", function);
        if (on_bools.contains(function)) {
            ExprNode node = applied(function, on_bools.at(function), nodes, DType::int32);
            node.boolean = true;
            return Expr(shared(std::move(node)));
        }
    }
    DType dtype = common_dtype(nodes);
    if (family.kinds.find(kind_of(dtype)) == std::string_view::npos) {
        throw_input_error("{}: it does not take {}", function, name_of(dtype));
    }
    // Integers compare exactly as doubles, also with a number outside their range.
    const bool widens =
        family.result == Result::real ||
        (family.result == Result::boolean && std::ranges::any_of(nodes, [&](const Node& node) {
             return nodes.size() == 1 || (node->is_number() && !fits(node->number.real(), dtype));
         }));
    if (widens && is_integer(dtype)) dtype = DType::float64;
    if (const auto quicker = shortcut(function, arguments, dtype)) return *quicker;

    const bool boolean = family.result == Result::boolean;
    const DType result = boolean ? DType::int32
                         : family.result == Result::part && dtype == DType::complex64
                             ? DType::float32
                             : dtype;
    ExprNode node = applied(function,
                            format_text("{}(rn_{}({}))", boolean ? "bool" : glsl_type(result),
                                        function, nodes.size() == 1 ? "{0}" : "{0}, {1}"),
                            all_converted(nodes, dtype), result);
    node.boolean = boolean;
    const bool is_long =
        family.result == Result::real || listed("power remainder floor_divide", function);
    node.cost = is_long && !listed("divide sqrt", function) ? function_cost : 0;
    if (function == "power" && dtype == DType::int32) {
        node.alarm = "power: an integer cannot be raised to a negative power";
    }
    return Expr(shared(std::move(node)));
}

void require_count(std::string_view function, size_t given, size_t wanted) {
    if (given == wanted) return;
    throw_input_error("{}: it takes {} argument{}, not {}", function, wanted,
                      wanted == 1 ? "" : "s", given);
}

}  // namespace

DType promoted(DType a, DType b) {
    if (a == b) return a;
    return a == DType::complex64 || b == DType::complex64 ? DType::complex64 : DType::float64;
}

Expr::Expr(const Array& array)
    : node_(shared({.dtype = array.dtype(), .shape = array.shape(), .array = array})) {}

Expr::Expr(double number, bool whole)
    : node_(shared(
          {.dtype = whole ? DType::int32 : DType::float64, .weak = true, .number = number})) {}

Expr::Expr(std::complex<double> number)
    : node_(shared({.dtype = DType::complex64, .weak = true, .number = number})) {}

DType Expr::dtype() const {
    return node_->dtype;
}

const Shape& Expr::shape() const {
    return node_->shape;
}

Expr cast(const Expr& value, DType dtype) {
    const Node node = converted(value.node(), dtype);
    if (!node->weak) return Expr(node);
    ExprNode typed = applied("cast", "{0}", {node}, dtype);
    typed.weak = false;
    return Expr(shared(std::move(typed)));
}

Expr call(std::string_view function, const std::vector<Expr>& arguments) {
    if (aliases.contains(function)) function = aliases.at(function);
    std::vector<Node> nodes;
    nodes.reserve(arguments.size());
    for (const Expr& argument : arguments) nodes.push_back(argument.node());
    if (listed(unusual_functions, function)) {
        require_count(function, nodes.size(), listed("where clip", function) ? 3 : 1);
        if (function == "where") return select(nodes);
        if (function == "clip") return minimum(maximum(arguments[0], arguments[1]), arguments[2]);
        return function == "bool" ? Expr(as_bool(nodes[0]))
                                  : cast(arguments[0], parse_dtype(function));
    }
    for (const Family& family : families) {
        for (const std::string_view member : split(family.members, ' ')) {
            if (member.substr(0, member.size() - 2) != function) continue;
            require_count(function, nodes.size(), member.back() - '0');
            const std::optional<Expr> number = folded(function, nodes);
            return number ? *number : apply_family(function, family, arguments, nodes);
        }
    }
    throw_input_error("unknown function '{}'; {}", function, suggest(function, function_names()));
}

std::vector<std::string> function_names() {
    std::vector<std::string> names;
    for (const std::string_view name : split(unusual_functions, ' ')) names.emplace_back(name);
    for (const Family& family : families) {
        for (const std::string_view member : split(family.members, ' '))
            names.emplace_back(member.substr(0, member.size() - 2));
    }
    for (const auto& [alias, name] : aliases) names.emplace_back(alias);
    return names;
}

}  // namespace runnel
