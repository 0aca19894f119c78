// NumPy's elementwise functions: which dtypes each takes and gives, and its GLSL.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/ops/expr/promotion.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {
namespace {

constexpr int long_function_cost = 16;
/// Euclid's algorithm takes up to 92 divisions.
constexpr int euclid_cost = 1024;

/// A set of functions with the same typing rules. Each member is listed as name:arity.
struct Family {
    std::string_view members;
    /// The kinds of dtype that the GLSL takes; see `argument_dtype`.
    std::string_view kinds;
    enum class Result : uint8_t { same, boolean, part, int32, uint8, complex } result;
    enum class Code : uint8_t {
        /// A few instructions: `rn_NAME`, overloaded for each type.
        brief,
        /// The same for integers. Reals and complex numbers take many instructions; see `glsl_of`.
        lengthy,
        /// Written with other functions, in `composed`.
        composed,
    } code = Code::brief;
};
using Result = Family::Result;
using Code = Family::Code;

constexpr std::array families{
    Family{"add:2 multiply:2 minimum:2 maximum:2 fmin:2 fmax:2", "bifc", Result::same},
    Family{"subtract:2 negative:1 conj:1 sign:1", "ifc", Result::same},
    Family{"divide:2 rint:1", "fc", Result::same},
    Family{"floor:1 ceil:1 trunc:1", "bif", Result::same},
    Family{"copysign:2 heaviside:2", "f", Result::same},
    Family{"bitwise_and:2 bitwise_or:2 bitwise_xor:2 invert:1", "bi", Result::same},
    Family{"left_shift:2 right_shift:2", "i", Result::same},
    Family{"bitwise_count:1", "i", Result::uint8},
    Family{"equal:2 not_equal:2 less:2 less_equal:2 greater:2 greater_equal:2", "bifc",
           Result::boolean},
    Family{"isnan:1 isinf:1 isfinite:1", "fc", Result::boolean},
    Family{"signbit:1", "f", Result::boolean},
    Family{"absolute:1 real:1 imag:1", "bifc", Result::part},
    Family{"complex:2", "f", Result::complex},

    Family{"gcd:2 lcm:2", "i", Result::same, Code::lengthy},
    Family{"floor_divide:2 remainder:2 fmod:2", "if", Result::same, Code::lengthy},
    Family{"power:2 reciprocal:1", "ifc", Result::same, Code::lengthy},
    Family{"sqrt:1 exp:1 exp2:1 expm1:1 log:1 log2:1 log10:1 log1p:1 sin:1 cos:1 tan:1 arcsin:1 "
           "arccos:1 arctan:1 sinh:1 cosh:1 tanh:1 arcsinh:1 arccosh:1 arctanh:1",
           "fc", Result::same, Code::lengthy},
    Family{"arctan2:2 hypot:2 cbrt:1 logaddexp:2 logaddexp2:2 nextafter:2 frexp_fraction:1", "f",
           Result::same, Code::lengthy},
    Family{"frexp_exponent:1", "f", Result::int32, Code::lengthy},

    Family{"clip:3", "bifc", Result::same, Code::composed},
    Family{"positive:1 square:1 round:1 float_power:2", "ifc", Result::same, Code::composed},
    Family{"fabs:1 deg2rad:1 rad2deg:1 spacing:1 modf_fraction:1 modf_whole:1", "f", Result::same,
           Code::composed},
    Family{"angle:1", "fc", Result::part, Code::composed},
};

/// The functions whose arguments do not all take one dtype, apart from the casts.
constexpr Family unusual_functions{
    "where:3 ldexp:2 logical_and:2 logical_or:2 logical_xor:2 logical_not:1", "", Result::same};

/// Other names of functions, each as alias:name.
constexpr std::string_view aliases =
    "abs:absolute pow:power mod:remainder true_divide:divide conjugate:conj asin:arcsin "
    "acos:arccos atan:arctan atan2:arctan2 asinh:arcsinh acosh:arccosh atanh:arctanh "
    "radians:deg2rad degrees:rad2deg fix:trunc bitwise_not:invert bitwise_invert:invert "
    "bitwise_left_shift:left_shift bitwise_right_shift:right_shift";

struct Function {
    std::string_view name;
    const Family* family;
    size_t arity;
};

const std::unordered_map<std::string_view, Function>& function_table() {
    static const auto table = [] {
        std::unordered_map<std::string_view, Function> all;
        const auto add = [&](const Family& family) {
            for (const std::string_view member : split(family.members, ' ')) {
                const std::string_view name = member.substr(0, member.size() - 2);
                all[name] = {name, &family, static_cast<size_t>(member.back() - '0')};
            }
        };
        std::ranges::for_each(families, add);
        add(unusual_functions);
        for (const std::string_view alias : split(aliases, ' ')) {
            const std::vector<std::string_view> names = split(alias, ':');
            all.emplace(names[0], all.at(names[1]));
        }
        return all;
    }();
    return table;
}

DType result_dtype(Result result, DType dtype) {
    switch (result) {
        case Result::boolean: return DType::boolean;
        case Result::part: return real_dtype(dtype);
        case Result::int32: return DType::int32;
        case Result::uint8: return DType::uint8;
        case Result::complex: return complex_dtype(dtype);
        default: return dtype;
    }
}

Expr scaled_by_power_of_two(const std::vector<Node>& nodes) {
    const DType dtype = argument_dtype("ldexp", "f", std::span(nodes).first(1));
    Expr power(nodes[1]);
    if (is_inexact(promoted(power.dtype(), DType::int64)))
        throw_error<TypeError>("ldexp: the exponent cannot be {}", name_of(power.dtype()));
    if (promoted(power.dtype(), DType::int32) != DType::int32)
        power = call("clip", {cast(power, DType::int64), INT32_MIN, INT32_MAX});
    const Node node = function_node(
        "ldexp", dtype == DType::float32 ? "rn_scalef({0}, {1})" : "rn_scale({0}, {1})",
        {converted(nodes[0], dtype), converted(power.node(), DType::int32)}, dtype);
    node->libraries |= glsl_library::real;
    return Expr(node);
}

Expr apply_unusual(std::string_view function, const std::vector<Node>& nodes) {
    if (function == "ldexp") return scaled_by_power_of_two(nodes);
    const Expr first(converted(nodes[0], DType::boolean));
    if (function == "where") {
        const DType dtype = common_dtype(std::span(nodes).subspan(1));
        return Expr(function_node(
            "where", "{0} != 0u ? {1} : {2}",
            {first.node(), converted(nodes[1], dtype), converted(nodes[2], dtype)}, dtype));
    }
    if (function == "logical_not") return ~first;
    const Expr second(converted(nodes[1], DType::boolean));
    broadcast_shapes(function, first.shape(), second.shape());
    if (function == "logical_and") return first & second;
    return function == "logical_or" ? first | second : first ^ second;
}

/// The factor from degrees to radians or back, which NumPy works out in the array's own precision.
template <typename Real>
double angle_factor(bool to_radians) {
    return to_radians ? std::numbers::pi_v<Real> / 180 : 180 / std::numbers::pi_v<Real>;
}

Expr composed(std::string_view function, const std::vector<Node>& nodes, DType dtype) {
    Expr x(nodes.front());
    const Expr last(nodes.back());
    if (function == "square") return x * x;
    if (function == "clip") return minimum(maximum(x, Expr(nodes[1])), last);
    if (function == "fabs") return abs(x);
    if (function == "round" && is_inexact(dtype)) return call("rint", {x});
    if (function == "angle") return call("arctan2", {call("imag", {x}), call("real", {x})});
    if (function == "float_power") return pow(x, last);
    if (function == "modf_whole") return call("trunc", {x});
    if (function == "modf_fraction")
        return call("copysign", {where(call("isinf", {x}), 0, x - call("trunc", {x})), x});
    if (function == "spacing") {
        const Expr away = where(x < 0, cast(-HUGE_VAL, dtype), HUGE_VAL);
        return call("nextafter", {x, away}) - x;
    }
    if (function == "deg2rad" || function == "rad2deg") {
        const auto factor = dtype == DType::float32 ? angle_factor<float> : angle_factor<double>;
        return x * factor(function == "deg2rad");
    }
    return x;
}

/// Handles the cases in which the general function would be slower, less exact or missing.
std::optional<Expr> shortcut(std::string_view function, const std::vector<Node>& nodes,
                             DType dtype) {
    const Expr x(nodes.front());
    const ExprNode& last = *nodes.back();
    if (function == "power" && last.is_number()) {
        if (last.weak && last.number == 2.0L) return x * x;
        if (last.weak && last.number == 0.5L) return sqrt(x);
        if (is_integer(dtype) && last.number.real() < 0) {
            throw_input_error(
                "power: an integer cannot be raised to a negative power; cast it to a float");
        }
    }
    if (function == "fmin" && !is_inexact(dtype)) return minimum(x, Expr(nodes[1]));
    if (function == "fmax" && !is_inexact(dtype)) return maximum(x, Expr(nodes[1]));
    if (nodes.size() > 1) return std::nullopt;
    if (is_complex(dtype)) {
        if (function != "absolute") return std::nullopt;
        return call("hypot", {call("real", {x}), call("imag", {x})});
    }
    if (function == "real" || function == "conj") return x;
    if (function == "reciprocal") return is_inexact(dtype) ? 1 / x : where(abs(x) == 1, x, 0);
    if (!is_inexact(dtype) && listed("floor ceil trunc", function)) return x;
    return std::nullopt;
}

bool is_lengthy(const Function& function, DType dtype) {
    return function.family->code == Code::lengthy ||
           (is_complex(dtype) && (function.name == "divide" || function.name == "sign"));
}

/// The GLSL that applies the function to {0} and perhaps {1}. A lengthy one is `rn_NAME` for
/// doubles, `rn_complex_NAME` for their complex numbers, and either with an f for single precision.
/// The names differ so that a kernel gets only the version that it calls.
std::string glsl_of(const Function& function, DType dtype) {
    std::string name(function.name);
    // Bools are uints of 0 or 1, and differ from those only in these two functions.
    if (dtype == DType::boolean && name == "add") return "{0} | {1}";
    if (dtype == DType::boolean && name == "invert") return "{0} ^ 1u";
    if (name == "complex") return "{0}, {1}";
    if (name == "real") return "{0}.x";
    if (name == "imag") return is_complex(dtype) ? "{0}.y" : hidden_zero_glsl;
    if (is_inexact(dtype) && is_lengthy(function, dtype)) {
        if (is_complex(dtype)) name.insert(0, "complex_");
        if (dtype == DType::float64 && name == "power") name = "quick_power";
        if (real_dtype(dtype) == DType::float32) name += 'f';
    }
    return "rn_" + name + (function.arity == 1 ? "({0})" : "({0}, {1})");
}

Expr apply_family(const Function& function, const std::vector<Expr>& arguments,
                  std::vector<Node> nodes) {
    const std::string_view name = function.name;
    const Family& family = *function.family;
    DType dtype = argument_dtype(name, family.kinds, nodes);
    if (name == "float_power") dtype = promoted(dtype, DType::float64);
    if (family.result == Result::boolean && nodes.size() == 2) {
        if (auto compared = compare_apart(name, arguments, dtype)) return *compared;
    }
    for (Node& node : nodes) node = converted(node, dtype);
    if (family.code == Code::composed) return composed(name, nodes, dtype);
    if (auto quicker = shortcut(name, nodes, dtype)) return *quicker;

    const DType result = result_dtype(family.result, dtype);
    const std::string pattern = glsl_type(result) + "(" + glsl_of(function, dtype) + ")";
    const Node node = function_node(name, wrapped_glsl(pattern, result), std::move(nodes), result);
    if (is_lengthy(function, dtype)) {
        if (name != "sqrt" || is_complex(dtype)) node->cost = long_function_cost;
        if (name == "gcd" || name == "lcm") node->cost = euclid_cost;
        if (is_inexact(dtype)) node->libraries |= glsl_library::real;
    }
    if (name == "divide") node->libraries |= glsl_library::real;
    if (is_complex(dtype)) node->libraries |= glsl_library::real | glsl_library::complex;
    if (name == "power" && kind_of(dtype) == DTypeKind::signed_integer &&
        !node->arguments[1]->is_number())
        node->alarm = "power: an integer cannot be raised to a negative power";
    return Expr(node);
}

void require_count(std::string_view function, size_t given, size_t wanted) {
    if (given == wanted) return;
    throw_input_error("{}: it takes {} argument{}, not {}", function, wanted,
                      wanted == 1 ? "" : "s", given);
}

Expr call_cast(std::string_view name, const std::vector<Expr>& arguments) {
    if (std::ranges::count(dtype_table, name, &DTypeInfo::name) == 0)
        throw_input_error("unknown function '{}'; {}", name, suggest(name, function_names()));
    require_count(name, arguments.size(), 1);
    return cast(arguments[0], parse_dtype(name));
}

}  // namespace

Expr call(std::string_view function, const std::vector<Expr>& arguments) {
    const auto entry = function_table().find(function);
    if (entry == function_table().end()) return call_cast(function, arguments);
    const Function& found = entry->second;
    require_count(function, arguments.size(), found.arity);
    std::vector<Node> nodes;
    nodes.reserve(arguments.size());
    for (const Expr& argument : arguments) nodes.push_back(argument.node());
    if (found.family == &unusual_functions) return apply_unusual(found.name, nodes);
    if (auto number = folded(found.name, nodes)) return *number;
    return apply_family(found, arguments, std::move(nodes));
}

std::vector<std::string> function_names() {
    std::vector<std::string> names;
    names.reserve(dtype_count + function_table().size());
    for (const DTypeInfo& info : dtype_table) names.emplace_back(info.name);
    for (const auto& [name, function] : function_table()) names.emplace_back(name);
    std::ranges::sort(names);
    return names;
}

}  // namespace runnel
