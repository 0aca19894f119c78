#include <algorithm>
#include <cmath>

#include "runnel/sketch/equations/term.hpp"

namespace runnel {
namespace {

using enum RealFunction::Symmetry;
using HostFunction = double (*)(double, double);

constexpr RealFunction test_function(std::string_view sign, HostFunction evaluate) {
    return {.name = sign, .arguments = 2, .evaluate = evaluate, .is_test = true};
}

constexpr double one_if(bool condition) {
    return condition ? 1 : 0;
}

const std::vector<RealFunction> real_functions{
    {"abs", 1, [](double x, double) { return std::abs(x); }, even},
    {"sign", 1, [](double x, double) { return one_if(x > 0) - one_if(x < 0); }, odd},
    {"floor", 1, [](double x, double) { return std::floor(x); }},
    {"ceil", 1, [](double x, double) { return std::ceil(x); }},
    {"trunc", 1, [](double x, double) { return std::trunc(x); }, odd},
    // GLSL's round may take a half either way. NumPy's takes it to the even side.
    {"round", 1, [](double x, double) { return std::nearbyint(x); }, odd, false, false,
     "roundEven"},
    {"sqrt", 1, [](double x, double) { return std::sqrt(x); }},
    {"min", 2, [](double x, double y) { return std::min(x, y); }},
    {"max", 2, [](double x, double y) { return std::max(x, y); }},
    {"mod", 2, [](double x, double y) { return x - y * std::floor(x / y); }},
    {"pow", 2, [](double x, double y) { return std::pow(x, y); }, none, true},
    {"exp", 1, [](double x, double) { return std::exp(x); }, none, true},
    {"exp2", 1, [](double x, double) { return std::exp2(x); }, none, true},
    {"log", 1, [](double x, double) { return std::log(x); }, none, true},
    {"log2", 1, [](double x, double) { return std::log2(x); }, none, true},
    {"sin", 1, [](double x, double) { return std::sin(x); }, odd, true},
    {"cos", 1, [](double x, double) { return std::cos(x); }, even, true},
    {"tan", 1, [](double x, double) { return std::tan(x); }, odd, true},
    {"asin", 1, [](double x, double) { return std::asin(x); }, odd, true},
    {"acos", 1, [](double x, double) { return std::acos(x); }, none, true},
    {"atan", 1, [](double x, double) { return std::atan(x); }, odd, true},
    {"atan", 2, [](double y, double x) { return std::atan2(y, x); }, none, true},
    {"sinh", 1, [](double x, double) { return std::sinh(x); }, odd, true},
    {"cosh", 1, [](double x, double) { return std::cosh(x); }, even, true},
    {"tanh", 1, [](double x, double) { return std::tanh(x); }, odd, true},
    {"asinh", 1, [](double x, double) { return std::asinh(x); }, odd, true},
    {"acosh", 1, [](double x, double) { return std::acosh(x); }, none, true},
    {"atanh", 1, [](double x, double) { return std::atanh(x); }, odd, true},
    {"erf", 1, [](double x, double) { return std::erf(x); }, odd, true},
    test_function("<", [](double x, double y) { return one_if(x < y); }),
    test_function("<=", [](double x, double y) { return one_if(x <= y); }),
    test_function(">", [](double x, double y) { return one_if(x > y); }),
    test_function(">=", [](double x, double y) { return one_if(x >= y); }),
    test_function("==", [](double x, double y) { return one_if(x == y); }),
    test_function("!=", [](double x, double y) { return one_if(x != y); }),
    test_function("&&", [](double x, double y) { return one_if(x != 0 && y != 0); }),
    test_function("||", [](double x, double y) { return one_if(x != 0 || y != 0); })};

}  // namespace

const RealFunction* find_real_function(std::string_view name, size_t arguments) {
    const auto found = std::ranges::find_if(real_functions, [&](const RealFunction& function) {
        return function.name == name && function.arguments == arguments;
    });
    return found == real_functions.end() ? nullptr : &*found;
}

std::vector<std::string> real_function_names() {
    std::vector<std::string> names;
    for (const RealFunction& function : real_functions) {
        if (!function.is_test) names.emplace_back(function.name);
    }
    return names;
}

}  // namespace runnel
