// The functions of expressions that read no other cell, for real, complex and vector arguments.

#include <algorithm>
#include <numbers>

#include "runnel/core/named.hpp"
#include "runnel/sketch/equations/syntax.hpp"
#include "runnel/sketch/equations/tensor.hpp"

namespace runnel {
namespace {

using Tensors = std::vector<Tensor>;
using Reals = std::vector<Term>;

/// The names that NumPy, SymPy and GLSL's doubles have for the same functions.
const std::map<std::string_view, std::string_view> function_aliases{
    {"arcsin", "asin"},   {"arccos", "acos"},    {"arctan", "atan"},
    {"arctan2", "atan"},  {"atan2", "atan"},     {"arcsinh", "asinh"},
    {"arccosh", "acosh"}, {"arctanh", "atanh"},  {"minimum", "min"},
    {"maximum", "max"},   {"power", "pow"},      {"clip", "clamp"},
    {"angle", "arg"},     {"conjugate", "conj"}, {"Heaviside", "heaviside"},
    {"Abs", "abs"},       {"ln", "log"},         {"roundEven", "round"},
    {"int", "trunc"},     {"double", "float"},   {"dvec2", "vec2"},
    {"dvec3", "vec3"},    {"dvec4", "vec4"},     {"dcomplex", "complex"}};

Term clamped(const Term& x, const Term& low, const Term& high) {
    return call_term("min", {call_term("max", {x, low}), high});
}

Term root_of(const Term& x) {
    return call_term("sqrt", {x});
}

/// Real functions that are made of others.
struct ComposedFunction {
    size_t arguments;
    Term (*apply)(const Reals&);
};

const std::map<std::string_view, ComposedFunction> composed_functions{
    {"float", {1, [](const Reals& x) { return x[0]; }}},
    {"fract", {1, [](const Reals& x) { return x[0] - call_term("floor", x); }}},
    {"inversesqrt", {1, [](const Reals& x) { return 1.0 / root_of(x[0]); }}},
    {"log10", {1, [](const Reals& x) { return call_term("log", x) / std::numbers::ln10; }}},
    {"sech", {1, [](const Reals& x) { return 1.0 / call_term("cosh", x); }}},
    {"radians", {1, [](const Reals& x) { return x[0] * (std::numbers::pi / 180); }}},
    {"degrees", {1, [](const Reals& x) { return x[0] * (180 / std::numbers::pi); }}},
    {"heaviside", {1, [](const Reals& x) { return 0.5 * (call_term("sign", x) + 1.0); }}},
    {"hypot", {2, [](const Reals& x) { return root_of(x[0] * x[0] + x[1] * x[1]); }}},
    {"step", {2, [](const Reals& x) { return call_term("<=", x); }}},
    {"clamp", {3, [](const Reals& x) { return clamped(x[0], x[1], x[2]); }}},
    {"fma", {3, [](const Reals& x) { return x[0] * x[1] + x[2]; }}},
    {"mix", {3, [](const Reals& x) { return x[0] * (1.0 - x[2]) + x[1] * x[2]; }}},
    {"smoothstep", {3, [](const Reals& x) {
                        const Term share = clamped((x[2] - x[0]) / (x[1] - x[0]), 0.0, 1.0);
                        return share * share * (3.0 - 2.0 * share);
                    }}}};

constexpr std::string_view functions_of_parts = "abs arg conj imag real";
constexpr std::string_view vector_functions =
    "complex cross distance dot length normalize outer transpose vec2 vec3 vec4 where";

Term modulus_of(const ComplexTerm& z) {
    return z.is_real() ? call_term("abs", {z.re}) : root_of(z.re * z.re + z.im * z.im);
}

ComplexTerm part_of(std::string_view name, const ComplexTerm& z) {
    if (name == "conj") return {z.re, -z.im};
    if (name == "abs") return {modulus_of(z), {}};
    if (name == "arg") return {call_term("atan", {z.im, z.re}), {}};
    return {name == "real" ? z.re : z.im, {}};
}

/// The principal root. Its smaller part comes from the larger, so that nothing cancels.
ComplexTerm complex_root(const ComplexTerm& z) {
    const Term large = root_of(0.5 * (modulus_of(z) + call_term("abs", {z.re})));
    const Term small = select_term(large, 0.5 * call_term("abs", {z.im}) / large, 0.0);
    const Term is_left = call_term("<", {z.re, 0.0});
    const Term im = select_term(is_left, large, small);
    return {select_term(is_left, small, large), select_term(call_term("<", {z.im, 0.0}), -im, im)};
}

ComplexTerm complex_function(const std::string& name, const ComplexTerm& z) {
    const auto re = [&](std::string_view function) { return call_term(function, {z.re}); };
    const auto im = [&](std::string_view function) { return call_term(function, {z.im}); };
    if (name == "sqrt") return complex_root(z);
    if (name == "exp") return {re("exp") * im("cos"), re("exp") * im("sin")};
    if (name == "log") return {call_term("log", {modulus_of(z)}), part_of("arg", z).re};
    if (name == "sin") return {re("sin") * im("cosh"), re("cos") * im("sinh")};
    if (name == "cos") return {re("cos") * im("cosh"), -(re("sin") * im("sinh"))};
    if (name == "sinh") return {re("sinh") * im("cos"), re("cosh") * im("sin")};
    if (name == "cosh") return {re("cosh") * im("cos"), re("sinh") * im("sin")};
    if (!listed("tan tanh", name))
        throw_error<ExpressionError>("{}() takes real numbers; use real(), imag() or abs()", name);
    const std::string suffix = name.substr(3);
    return apply_operator(
               "/", {complex_function("sin" + suffix, z), complex_function("cos" + suffix, z)},
               true)
        .items[0];
}

/// Sums over the last axis of `a` and the first of `b`.
Tensor contracted(const Tensor& a, const Tensor& b, bool is_exact) {
    if (a.shape.size() > 1) {
        Tensors rows;
        for (int row = 0; row < a.rows(); ++row)
            rows.push_back(contracted(a.row(row), b, is_exact));
        return stacked(rows);
    }
    if (a.rows() != b.rows()) {
        throw_error<ExpressionError>("there is no dot product of {} and {}", a.description(),
                                     b.description());
    }
    Tensor sum;
    for (int row = 0; row < a.rows(); ++row) {
        sum = apply_operator("+", {sum, apply_operator("*", {a.row(row), b.row(row)}, is_exact)},
                             is_exact);
    }
    return sum;
}

Tensor length_of(const Tensor& vector) {
    if (vector.size() == 1) return modulus_of(vector.items[0]);
    Term sum;
    for (const ComplexTerm& z : vector.items) sum = sum + z.re * z.re + z.im * z.im;
    return root_of(sum);
}

/// In two dimensions, the one component that is not 0.
Tensor cross_product(const Tensor& a, const Tensor& b, bool is_exact) {
    if (a.shape != b.shape || a.shape.size() != 1 || a.size() > 3)
        throw ExpressionError("cross() takes two of vec2, or two of vec3");
    const auto minor = [&](int i, int j) {
        return apply_operator("-",
                              {apply_operator("*", {a.row(i), b.row(j)}, is_exact),
                               apply_operator("*", {a.row(j), b.row(i)}, is_exact)},
                              is_exact);
    };
    return a.size() == 2 ? minor(0, 1) : stacked({minor(1, 2), minor(2, 0), minor(0, 1)});
}

Tensor constructed(const std::string& name, const Tensors& arguments) {
    const int size = name.back() - '0';
    std::vector<ComplexTerm> items;
    for (const Tensor& part : arguments)
        items.insert(items.end(), part.items.begin(), part.items.end());
    if (items.size() == 1) items.resize(size, ComplexTerm(items[0]));
    if (std::ssize(items) != size)
        throw_error<ExpressionError>("{}() takes {} components, not {}", name, size, items.size());
    return {{size}, std::move(items)};
}

Tensor transposed(const Tensor& matrix) {
    if (matrix.shape.size() != 2) return matrix;
    Tensors rows;
    for (int column = 0; column < matrix.shape[1]; ++column) {
        Tensors entries;
        for (int row = 0; row < matrix.rows(); ++row)
            entries.push_back(matrix.row(row).row(column));
        rows.push_back(stacked(entries));
    }
    return stacked(rows);
}

Tensor vector_function(const std::string& name, const Tensors& x, bool is_exact) {
    if (name.starts_with("vec")) return constructed(name, x);
    if (name == "complex" && x.size() == 1) return x[0];
    require_arguments(name, x,
                      name == "where"                              ? 3
                      : listed("length normalize transpose", name) ? 1
                                                                   : 2);
    if (name == "where") return apply_operator("?", x, is_exact);
    if (name == "length") return length_of(x[0]);
    if (name == "distance") return length_of(apply_operator("-", x, is_exact));
    if (name == "normalize") return apply_operator("/", {x[0], length_of(x[0])}, is_exact);
    if (name == "dot") return contracted(x[0], x[1], is_exact);
    if (name == "cross") return cross_product(x[0], x[1], is_exact);
    if (name == "transpose") return transposed(x[0]);
    if (name == "complex") {
        const Tensor imaginary = apply_operator("*", {ComplexTerm{0.0, 1.0}, x[1]}, is_exact);
        return apply_operator("+", {x[0], imaginary}, is_exact);
    }
    Tensors rows;
    for (int row = 0; row < x[0].rows(); ++row)
        rows.push_back(apply_operator("*", {x[0].row(row), x[1]}, is_exact));
    return stacked(rows);
}

ComplexTerm scalar_function(const std::string& name, const std::vector<ComplexTerm>& z) {
    if (listed(functions_of_parts, name)) return part_of(name, z[0]);
    Reals reals;
    for (const ComplexTerm& argument : z) {
        if (!argument.is_real()) return complex_function(name, argument);
        reals.push_back(argument.re);
    }
    const auto composed = composed_functions.find(name);
    return {composed != composed_functions.end() ? composed->second.apply(reals)
                                                 : call_term(name, std::move(reals)),
            {}};
}

}  // namespace

std::optional<Tensor> apply_function(std::string name, const Tensors& arguments, bool is_exact) {
    if (function_aliases.contains(name)) name = function_aliases.at(name);
    if (listed(vector_functions, name)) return vector_function(name, arguments, is_exact);
    if (listed("min max", name) && arguments.size() > 2) {
        const Tensors rest(arguments.begin() + 1, arguments.end());
        return apply_function(name, {arguments[0], apply_function(name, rest, is_exact).value()},
                              is_exact);
    }
    if (composed_functions.contains(name)) {
        require_arguments(name, arguments, composed_functions.at(name).arguments);
    } else if (listed(functions_of_parts, name)) {
        require_arguments(name, arguments, 1);
    } else if (find_real_function(name, arguments.size()) == nullptr) {
        if (std::ranges::count(real_function_names(), name) == 0) return std::nullopt;
        require_arguments(name, arguments, find_real_function(name, 1) != nullptr ? 1 : 2);
    }
    if (name == "pow") return apply_operator("**", arguments, is_exact);
    return each_component(arguments, [&](const auto& z) { return scalar_function(name, z); });
}

bool is_pointwise_function(const std::string& name) {
    return function_aliases.contains(name) ||
           std::ranges::count(pointwise_function_names(), name) > 0;
}

std::vector<std::string> pointwise_function_names() {
    std::vector<std::string> names = real_function_names();
    for (const auto& [name, function] : composed_functions) names.emplace_back(name);
    for (const std::string_view list : {functions_of_parts, vector_functions}) {
        for (const std::string_view name : split(list, ' ')) names.emplace_back(name);
    }
    return names;
}

}  // namespace runnel
