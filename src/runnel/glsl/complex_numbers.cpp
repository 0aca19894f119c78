#include "runnel/glsl/complex_numbers.hpp"

#include <algorithm>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

using enum GlslType::Base;

/// The functions of compute/complex_functions.glsl, with the cost of their float versions in the
/// unit of CodeSize::weight.
const std::map<std::string_view, int> complex_function_weights{
    {"abs", 40},  {"arg", 190}, {"sqrt", 90},  {"exp", 360},  {"log", 450}, {"pow", 1000},
    {"sin", 630}, {"cos", 630}, {"sinh", 630}, {"cosh", 630}, {"tan", 670}, {"tanh", 670}};
constexpr int complex_product_weight = 8;
constexpr int complex_quotient_weight = 40;
constexpr int complex_double_factor = 4;
constexpr int max_whole_complex_power = 15;
/// GLSL's functions that mean the same for a complex number as for the vector of its parts.
constexpr std::string_view functions_of_parts = "distance dot isinf isnan length mix normalize";

bool is_complex_number(const Operand& operand) {
    return operand.type.is_complex && operand.type.array_depth == 0;
}

bool is_real_scalar(const GlslType& type) {
    return type.is_number() && type.is_scalar();
}

Slots complex_slots(GlslType::Base base) {
    if (base == float32) {
        return {{"NUMBER", "vec2"},
                {"PART", "float"},
                {"F", "f"},
                {"DIVIDE", ""},
                {"BY", "/"},
                {"ROOT", "sqrt"},
                {"NEAR", "1e-12"},
                {"FAR", "1e12"},
                {"RESCALING", "90"},
                {"NAN", "rn_nanf()"},
                {"LOGTWO", "0.693147181"}};
    }
    return {{"NUMBER", "dvec2"},
            {"PART", "double"},
            {"F", ""},
            {"DIVIDE", "rn_quotient"},
            {"BY", ","},
            {"ROOT", "rn_root"},
            {"NEAR", "1e-130lf"},
            {"FAR", "1e130lf"},
            {"RESCALING", "600"},
            {"NAN", "rn_not_a_number()"},
            {"LOGTWO", "0.6931471805599453lf"}};
}

/// Defines a function of the two files for this actual precision, and returns its name in GLSL.
std::string require_complex(Arithmetic& arithmetic, std::string_view name, GlslType::Base base) {
    const bool doubles = base == float64;
    MathNeeds& needs = arithmetic.needs;
    needs.double_division |= doubles;
    arithmetic.define_file("compute/complex_arithmetic.glsl", complex_slots(base));
    if (complex_function_weights.contains(name)) {
        (doubles ? needs.double_functions : needs.float_functions) = true;
        needs.has_loops |= doubles && !listed("abs arg sqrt log", name);
        arithmetic.define_file("compute/complex_functions.glsl", complex_slots(base));
    }
    return format_text("rn_complex_{}{}", name, doubles ? "" : "f");
}

/// Makes a real scalar or a complex number an argument of this complex type.
void pass_as_complex(Arithmetic& arithmetic, Operand& value, const GlslType& type) {
    convert_complex(arithmetic, value, type);
    arithmetic.use_as(value, type.base);
    if (arithmetic.actual(value.type) != arithmetic.actual(type))
        arithmetic.wrap(value, arithmetic.actual(type).name() + "(");
}

void require_complex_or_real(const Arithmetic& arithmetic, const Operand& operand, size_t at) {
    const GlslType& type = operand.type;
    if (!type.is_number() || type.is_complex || type.is_scalar()) return;
    arithmetic.reject(at, format_text("a complex number does not combine with a {}; convert one "
                                      "with complex(v) or vec2(z)",
                                      type.name()));
}

void note_complex_operator(Arithmetic& arithmetic, size_t at, bool multiplies) {
    arithmetic.needs.weights[at] = multiplies ? complex_product_weight : complex_quotient_weight;
}

bool is_small_whole_literal(const Operand& power) {
    const double value = power.integer ? static_cast<double>(*power.integer)
                         : power.real  ? power.real->first
                                       : -1;
    return power.first == power.last && value >= 0 && value <= max_whole_complex_power &&
           value == static_cast<int>(value);
}

/// `real(z)` and `imag(z)`, and `conj` of a real number.
Operand select_part(Arithmetic& arithmetic, const std::string& name, Operand call, Operand& value) {
    const GlslType type = complex_type(value.type.base);
    pass_as_complex(arithmetic, value, type);
    arithmetic.edits.replaced[call.first] = "";
    arithmetic.wrap(call, "", name == "imag" ? ".y" : ".x");
    call.type = type.element();
    call.constant = value.constant;
    return call;
}

}  // namespace

void convert_complex(Arithmetic& arithmetic, Operand& value, const GlslType& wanted) {
    if (is_complex_number(value) && is_real_scalar(wanted)) {
        arithmetic.reject(value.first,
                          "this is a complex number, and a real one belongs here; take real(), "
                          "imag() or abs() of it");
    }
    if (!wanted.is_complex || wanted.array_depth > 0 || !is_real_scalar(value.type)) return;
    const GlslType type = complex_type(std::max(wanted.base, value.type.base));
    arithmetic.use_as(value, type.base);
    arithmetic.wrap(value, arithmetic.actual(type).name() + "(", ", 0)");
    value.type = type;
    value.integer.reset();
    value.product.reset();
}

void complete_complex(Arithmetic& arithmetic, const Operand& call,
                      const std::vector<Operand>& parts) {
    const bool is_pair =
        parts.size() == 2 && std::ranges::all_of(parts, &GlslType::is_scalar, &Operand::type);
    if (!is_pair && (parts.size() != 1 || parts[0].type.rows > 2)) {
        arithmetic.reject(call.first,
                          "complex() takes a real and an imaginary part, one number, or a vec2");
    }
    if (!is_pair && parts[0].type.is_scalar()) arithmetic.wrap(parts[0], "", ", 0");
}

std::optional<Operand> complex_operation(Arithmetic& arithmetic, Operand& left, const Token& sign,
                                         size_t at, Operand& right) {
    if (!is_complex_number(left) && !is_complex_number(right)) return std::nullopt;
    if (!sign.is_one_of("+ - * / == !=")) {
        arithmetic.reject(at, format_text("complex numbers have no {}; take real(), imag() or "
                                          "abs() of them",
                                          sign.text));
    }
    for (const Operand* operand : {&left, &right})
        require_complex_or_real(arithmetic, *operand, at);
    const GlslType type = complex_type(std::max(left.type.base, right.type.base));
    if (!sign.is_one_of("* /")) {
        for (Operand* operand : {&left, &right}) convert_complex(arithmetic, *operand, type);
        return std::nullopt;
    }
    const bool multiplies = sign == "*";
    if (!right.type.is_complex || (multiplies && !left.type.is_complex)) return std::nullopt;

    for (Operand* operand : {&left, &right}) pass_as_complex(arithmetic, *operand, type);
    const Operand result{type, left.first, right.last, false, left.uniform && right.uniform};
    note_complex_operator(arithmetic, at, multiplies);
    arithmetic.edits.replaced[at] = ",";
    arithmetic.wrap(result, require_complex(arithmetic, multiplies ? "product" : "quotient",
                                            arithmetic.actual(type).base) +
                                "(");
    return result;
}

std::optional<Operand> complex_assignment(Arithmetic& arithmetic, const Operand& target,
                                          const Token& sign, size_t at, Operand& value) {
    if (sign != "=" && (is_complex_number(target) || is_complex_number(value))) {
        require_complex_or_real(arithmetic, target, at);
        require_complex_or_real(arithmetic, value, at);
    }
    const bool scales = sign.is_one_of("*= /=");
    if (!scales || is_complex_number(value)) convert_complex(arithmetic, value, target.type);
    // An assignment to a constant is left as it is, for the driver to report.
    if (!scales || !is_complex_number(target) || !is_complex_number(value) || target.uniform)
        return std::nullopt;

    const bool multiplies = sign == "*=";
    const GlslType type = target.stored_as_float ? target.type : arithmetic.actual(target.type);
    const std::string function =
        require_complex(arithmetic, multiplies ? "product" : "quotient", type.base);
    arithmetic.define(
        format_text("{0} {1}_into(inout {0} rn_0, {0} rn_1) {{ return rn_0 = {1}(rn_0, rn_1); }}",
                    type.name(), function));
    arithmetic.wrap(value, type.name() + "(");
    const Operand result{target.type, target.first, value.last,
                         false,       false,        target.stored_as_float};
    note_complex_operator(arithmetic, at, multiplies);
    arithmetic.edits.replaced[at] = ",";
    arithmetic.wrap(result, function + "_into(");
    return result;
}

std::optional<Operand> complex_call(Arithmetic& arithmetic, const std::string& name, Operand call,
                                    std::vector<Operand>& arguments) {
    const bool takes_reals = listed("real imag conj arg", name);
    if (name.starts_with("rn_") || listed(functions_of_parts, name) ||
        (!takes_reals && std::ranges::none_of(arguments, is_complex_number))) {
        return std::nullopt;
    }
    if (!takes_reals && !complex_function_weights.contains(name)) {
        arithmetic.reject(call.first,
                          format_text("no function '{}' takes these complex numbers", name));
    }
    const auto is_one_number = [](const Operand& argument) {
        return is_complex_number(argument) || is_real_scalar(argument.type);
    };
    // The driver reports a name that is not declared.
    if (std::ranges::count(arguments, GlslType{}, &Operand::type) > 0) return std::nullopt;
    if (arguments.size() != (name == "pow" ? 2 : 1) ||
        !std::ranges::all_of(arguments, is_one_number)) {
        arithmetic.reject(call.first, format_text("{}() takes {}, real or complex", name,
                                                  name == "pow" ? "two numbers" : "one number"));
    }
    call.uniform = std::ranges::all_of(arguments, &Operand::uniform);
    if (listed("real imag", name) || (name == "conj" && !arguments[0].type.is_complex))
        return select_part(arithmetic, name, std::move(call), arguments[0]);

    const bool is_whole = name == "pow" && is_small_whole_literal(arguments[1]);
    const std::string function = is_whole ? "whole_power" : name;
    const GlslType type =
        complex_type(std::max(arguments.front().type.base, arguments.back().type.base));
    const GlslType::Base base = arithmetic.actual(type).base;
    for (Operand& argument : arguments) pass_as_complex(arithmetic, argument, type);
    arithmetic.edits.replaced[call.first] = require_complex(arithmetic, function, base);
    if (complex_function_weights.contains(function)) {
        arithmetic.needs.weights[call.first] =
            complex_function_weights.at(function) * (base == float64 ? complex_double_factor : 1);
    }
    call.type = listed("abs arg", name) ? type.element() : type;
    return call;
}

}  // namespace runnel
