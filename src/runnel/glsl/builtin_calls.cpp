#include "runnel/glsl/builtin_calls.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

using enum GlslType::Base;

struct MathFunction {
    /// The function is rn_NAME in compute/double_math.glsl, and rn_NAMEf in float_math.glsl.
    std::string_view name;
    /// The cost of the float version, in the unit of CodeSize::weight.
    int weight;
};

/// Runnel's replacements and additions, by the name in the user's code and the number of arguments.
const std::map<std::pair<std::string_view, size_t>, MathFunction> math_functions{
    {{"exp", 1}, {"exp", 110}},       {{"exp2", 1}, {"exp2", 110}},
    {{"log", 1}, {"log", 140}},       {{"log2", 1}, {"log2", 140}},
    {{"pow", 2}, {"power", 450}},     {{"sin", 1}, {"sin", 200}},
    {{"cos", 1}, {"cos", 200}},       {{"tan", 1}, {"tan", 230}},
    {{"asin", 1}, {"arcsin", 220}},   {{"acos", 1}, {"arccos", 220}},
    {{"atan", 1}, {"arctan", 190}},   {{"atan", 2}, {"arctan2", 190}},
    {{"sinh", 1}, {"sinh", 240}},     {{"cosh", 1}, {"cosh", 140}},
    {{"tanh", 1}, {"tanh", 140}},     {{"asinh", 1}, {"arcsinh", 240}},
    {{"erf", 1}, {"erf", 330}},       {{"erfc", 1}, {"erfc", 330}},
    {{"acosh", 1}, {"arccosh", 240}}, {{"atanh", 1}, {"arctanh", 220}}};
/// Those that GLSL lacks, so that the user's code may have its own.
constexpr std::string_view error_functions = "erf erfc";
constexpr int double_weight_factor = 4;
/// Up to this whole exponent, a few multiplications are as accurate as the general pow.
constexpr double max_multiplied_power = 8;

/// Accurate versions of GLSL's double functions that divide or take a root. The arguments are
/// `rn_0`, `rn_1` and so on, and the next such name is a temporary. All have the type `$`.
const std::map<std::pair<std::string_view, size_t>, std::string_view> exact_forms{
    {{"sqrt", 1}, "rn_root(rn_0)"},
    {{"inversesqrt", 1}, "rn_quotient($(1), rn_root(rn_0))"},
    {{"length", 1}, "rn_root(dot(rn_0, rn_0))"},
    {{"distance", 2}, "rn_root(dot(rn_0 - rn_1, rn_0 - rn_1))"},
    {{"normalize", 1}, "rn_quotient(rn_0, $(rn_root(dot(rn_0, rn_0))))"},
    {{"mod", 2}, "rn_0 - rn_1 * floor(rn_quotient(rn_0, rn_1))"},
    {{"smoothstep", 3},
     "(rn_0 = clamp(rn_quotient(rn_2 - rn_0, rn_1 - rn_0), 0.0lf, 1.0lf), "
     "rn_0 * rn_0 * (3.0lf - 2.0lf * rn_0))"},
    // A step of Newton's method doubles the digits that the driver's division gave.
    {{"inverse", 1}, "(rn_1 = inverse(rn_0), rn_1 + rn_1 * ($(1) - rn_0 * rn_1))"},
    {{"refract", 3},
     "(rn_3 = 1.0lf - rn_2 * rn_2 * (1.0lf - dot(rn_0, rn_1) * dot(rn_0, rn_1)), "
     "double(rn_3) < 0.0lf ? $(0) : "
     "rn_2 * rn_0 - (rn_2 * dot(rn_0, rn_1) + rn_root(rn_3)) * rn_1)"},
    {{"radians", 1}, "rn_0 * rn_from_words(0x3f91df46u, 0xa2529d39u)"},
    {{"degrees", 1}, "rn_0 * rn_from_words(0x404ca5dcu, 0x1a63c1f8u)"}};

/// Functions that return the common type of their arguments, which may be an integer.
constexpr std::string_view of_any_numbers = "abs clamp max min sign";
constexpr std::string_view of_reals =
    "ceil cross degrees determinant distance dot faceforward floor fma fract frexp inverse "
    "inversesqrt isinf isnan ldexp length matrixCompMult mix mod modf normalize outerProduct "
    "radians reflect refract round roundEven smoothstep sqrt step transpose trunc";
constexpr std::string_view comparisons =
    "equal greaterThan greaterThanEqual lessThan lessThanEqual notEqual";

/// The results of functions whose arguments' shape does not matter.
const std::map<std::string_view, std::string_view> fixed_results{{"all", "bool"},
                                                                 {"any", "bool"},
                                                                 {"packDouble2x32", "double"},
                                                                 {"unpackDouble2x32", "uvec2"},
                                                                 {"packHalf2x16", "uint"},
                                                                 {"packSnorm2x16", "uint"},
                                                                 {"packUnorm2x16", "uint"},
                                                                 {"packSnorm4x8", "uint"},
                                                                 {"packUnorm4x8", "uint"},
                                                                 {"unpackHalf2x16", "vec2"},
                                                                 {"unpackSnorm2x16", "vec2"},
                                                                 {"unpackUnorm2x16", "vec2"},
                                                                 {"unpackSnorm4x8", "vec4"},
                                                                 {"unpackUnorm4x8", "vec4"},
                                                                 {"random", "float"},
                                                                 {"random_normal", "float"}};

/// The results of functions that change only the base type of their first argument.
const std::map<std::string_view, GlslType::Base> changed_bases{
    {"bitCount", int32},       {"findLSB", int32},          {"findMSB", int32},
    {"floatBitsToInt", int32}, {"floatBitsToUint", uint32}, {"intBitsToFloat", float32},
    {"not", boolean},          {"uintBitsToFloat", float32}};

/// Whether this function of GLSL or an extension returns the type of its first argument.
bool keeps_first_type(std::string_view name) {
    return std::ranges::any_of(
        split("atomic bitfield dFd fwidth readFirst readInvocation shuffle subgroup uadd usub",
              ' '),
        [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Whether this function of GLSL works on floats' bits or on neighbouring fragments' floats.
bool takes_only_floats(std::string_view name) {
    return std::ranges::any_of(split("dFd floatBits fwidth packHalf packSnorm packUnorm", ' '),
                               [&](std::string_view prefix) { return name.starts_with(prefix); });
}

class BuiltinCall {
public:
    BuiltinCall(Arithmetic& arithmetic, const std::string& name, Operand call,
                std::vector<Operand>& arguments)
        : arithmetic_(arithmetic), name_(name), call_(std::move(call)), arguments_(arguments) {}

    Operand read() {
        if (name_.starts_with("rn_")) {
            read_generated();
        } else if (name_.starts_with("fast_") && is_math_function(name_.substr(5))) {
            rename(name_.substr(5));
            read_float_only(shared_type().with_base(float32));
        } else if (!shared_type().is_number() || !read_generic()) {
            read_float_only(other_result());
        }
        call_.constant = !replaced_ && !arguments_.empty() &&
                         std::ranges::all_of(arguments_, &Operand::constant);
        call_.uniform = !arguments_.empty() && std::ranges::all_of(arguments_, &Operand::uniform);
        return std::move(call_);
    }

private:
    /// The second argument of frexp and ldexp is an exponent, and the third of mix may be a mask.
    bool shares_type(size_t index) const {
        return arguments_[index].type.base != boolean &&
               (index == 0 || !listed("frexp ldexp", name_));
    }

    GlslType shared_type() const {
        GlslType type = arguments_.empty() ? GlslType{} : arguments_[0].type;
        for (size_t index = 1; index < arguments_.size(); ++index) {
            if (shares_type(index)) type = common_type(type, arguments_[index].type);
        }
        return type;
    }

    void rename(const std::string& name) { arithmetic_.edits.replaced[call_.first] = name; }

    /// Handles a call that Runnel inserted: a printf, an assert, or a metric's value.
    void read_generated() {
        for (Operand& argument : arguments_) {
            const bool measured = name_ == "rn_one_number" && argument.type.is_integer();
            arithmetic_.use_as(argument, measured ? float64 : other);
        }
    }

    GlslType other_result() const {
        const GlslType first = arguments_.empty() ? GlslType{} : arguments_[0].type;
        if (fixed_results.contains(name_)) return *builtin_type(fixed_results.at(name_));
        if (changed_bases.contains(name_)) return first.with_base(changed_bases.at(name_));
        return keeps_first_type(name_) ? first : GlslType{};
    }

    void read_float_only(const GlslType& result) {
        for (Operand& argument : arguments_) {
            const bool narrows = name_.starts_with("fast_") ||
                                 (argument.type.base == float32 && name_ != "unpackDouble2x32") ||
                                 (argument.type.base == float64 && takes_only_floats(name_));
            // A double field counts as stored, and so would get no cast.
            if (narrows && argument.type.base == float64) argument.stored_as_float = false;
            narrows ? arithmetic_.use_as_float(argument) : arithmetic_.use_as(argument, other);
        }
        call_.type = result;
        call_.stored_as_float = true;
        if (!name_.starts_with("unpack") || result.base != float32 || !arithmetic_.in_doubles() ||
            arithmetic_.needs_constant)
            return;
        // NVIDIA's compiler loses the unpacking if it sees the result become a double.
        arithmetic_.needs.exact_doubles = replaced_ = true;
        arithmetic_.wrap(call_, "uintBitsToFloat(floatBitsToUint(", ") | rn_zero)");
    }

    /// Handles a function that takes both floats and doubles. Returns false for any other.
    bool read_generic() {
        const auto math = math_functions.find({name_, arguments_.size()});
        const bool needs_reals = math != math_functions.end() || listed(of_reals, name_);
        if (!needs_reals && !listed(of_any_numbers, name_) && !listed(comparisons, name_))
            return false;
        GlslType type = shared_type();
        const bool mixes_integers = name_ == "mix" && arguments_.back().type.base == boolean;
        if (needs_reals && !mixes_integers) type.base = std::max(type.base, float32);
        call_.type = result_of(type);
        if (type.is_integer()) {
            keep_integer_operations();
            return true;
        }
        const std::optional<double> exponent = literal_exponent();
        const GlslType actual = arithmetic_.actual(type);
        for (size_t index = 0; index < arguments_.size(); ++index) {
            if (!shares_type(index)) continue;
            Operand& argument = arguments_[index];
            arithmetic_.use_as(argument, type.base);
            if (arithmetic_.actual(argument.type).base == actual.base) continue;
            arithmetic_.wrap(argument, argument.type.with_base(actual.base).name() + "(");
        }
        // Arguments whose shapes do not match are left for the driver to report.
        if (!std::ranges::all_of(arguments_, [&](const Operand& argument) {
                return shapes_match(argument.type, actual);
            })) {
            return true;
        }
        if (math != math_functions.end()) {
            replace_math(math->second, actual, exponent);
        } else if (name_ == "ldexp" && actual.base == float64 && arguments_.size() == 2) {
            replace_ldexp(actual);
        } else if (actual.base == float64) {
            replace_inexact(actual);
        }
        return true;
    }

    GlslType result_of(GlslType type) const {
        if (listed(comparisons, name_) || listed("isinf isnan", name_))
            return type.with_base(boolean);
        if (listed("determinant distance dot length", name_)) return {type.base};
        if (name_ == "transpose") std::swap(type.rows, type.columns);
        if (name_ == "outerProduct") type.columns = arguments_.back().type.rows;
        return type;
    }

    void keep_integer_operations() {
        if (!call_.type.is_integer() || !call_.type.is_scalar()) return;
        for (Operand& argument : arguments_) call_.take_operations(argument);
        if (arithmetic_.is_metric()) return;
        for (IntegerOperation& operation : call_.operations) operation.stays_whole = true;
    }

    std::optional<double> literal_exponent() const {
        const Operand& last = arguments_.back();
        if (name_ != "pow" || last.first != last.last) return std::nullopt;
        if (last.integer) return static_cast<double>(*last.integer);
        return last.real ? std::optional(last.real->first) : std::nullopt;
    }

    /// Calls GLSL's float function where a constant expression is needed, since Runnel's is not
    /// one.
    void keep_builtin_for_floats(const GlslType& actual) {
        if (actual.base != float64) return;
        for (const Operand& argument : arguments_) {
            arithmetic_.wrap(argument, argument.type.with_base(float32).name() + "(");
        }
        arithmetic_.wrap(call_, actual.name() + "(");
    }

    void replace_math(MathFunction function, const GlslType& actual,
                      std::optional<double> exponent) {
        const bool doubles = actual.base == float64;
        if (listed(error_functions, name_)) {
            if (arithmetic_.needs_constant)
                arithmetic_.reject(call_.first, name_ + "() cannot be used in a constant here");
            arithmetic_.define_file(doubles ? "compute/double_erf.glsl" : "compute/float_erf.glsl");
        }
        if (arithmetic_.needs_constant) return keep_builtin_for_floats(actual);
        if (exponent && *exponent == std::floor(*exponent) && *exponent >= 0 &&
            *exponent <= max_multiplied_power) {
            function = {"whole_power", 0};
        }
        MathNeeds& needs = arithmetic_.needs;
        (doubles ? needs.double_functions : needs.float_functions) = true;
        needs.has_loops |= doubles && listed("cos sin tan", name_);
        needs.weights[call_.first] =
            function.weight * actual.rows * (doubles ? double_weight_factor : 1);
        const std::string name = format_text("rn_{}{}", function.name, doubles ? "" : "f");
        std::vector<GlslType> types;
        for (const Operand& argument : arguments_)
            types.push_back(argument.type.with_base(actual.base));
        const bool is_long_vector =
            doubles && function.weight > 0 && actual.rows > 1 && actual.columns == 1;
        is_long_vector ? vectorize_long(name, types, actual)
                       : arithmetic_.vectorize(name, types, actual);
        rename(name);
        replaced_ = true;
    }

    /// Emulated, a function of doubles is so long that its components had better share one copy.
    void vectorize_long(const std::string& name, const std::vector<GlslType>& types,
                        const GlslType& result) {
        std::vector<std::string> parameters;
        std::vector<std::string> parts;
        for (const GlslType& type : types) {
            parts.push_back(
                format_text("rn_{}{}", parts.size(), type.is_scalar() ? "" : "[rn_at]"));
            parameters.push_back(format_text("{} rn_{}", type.name(), parameters.size()));
        }
        std::vector<std::string> unrolled;
        add_vector_overloads(unrolled, name, types, result);
        arithmetic_.define(
            format_text("#ifdef RN_SHORT_CODE\n{0} {1}({2}) {{ {0} rn_all = {0}(0); "
                        "for (uint rn_at = rn_zero; rn_at < {3}u; ++rn_at) rn_all[rn_at] = "
                        "{1}({4}); return rn_all; }}\n"
                        "#else\n{5}\n#endif",
                        result.name(), name, fmt::join(parameters, ", "), result.rows,
                        fmt::join(parts, ", "), unrolled.front()));
    }

    /// Mesa's ldexp of a double turns 0 into a power of two.
    void replace_ldexp(const GlslType& actual) {
        if (arithmetic_.needs_constant) return;
        arithmetic_.needs.double_functions = true;
        arithmetic_.vectorize("rn_ldexp", {actual, arguments_[1].type}, actual);
        rename("rn_ldexp");
        replaced_ = true;
    }

    void replace_inexact(const GlslType& actual) {
        const bool lacks_doubles = listed("degrees radians", name_);
        if (arithmetic_.needs_constant && lacks_doubles) return keep_builtin_for_floats(actual);
        if (arithmetic_.stays_constant() && !lacks_doubles &&
            std::ranges::all_of(arguments_, &Operand::constant)) {
            return;
        }
        const auto form = exact_forms.find({name_, arguments_.size()});
        if (form == exact_forms.end()) return;
        arithmetic_.needs.double_division = arithmetic_.needs.exact_doubles = true;
        arithmetic_.vectorize("rn_quotient", {actual, actual}, actual);
        arithmetic_.vectorize("rn_root", {actual}, actual);
        std::vector<std::string> parameters;
        for (const Operand& argument : arguments_) {
            if (argument.type.rows != actual.rows) arithmetic_.wrap(argument, actual.name() + "(");
            parameters.push_back(format_text("$ rn_{}", parameters.size()));
        }
        const std::string name = "rn_exact_" + name_;
        arithmetic_.define(replace_all(
            format_text("{} {}({}) {{ $ rn_{}; return {}; }}", result_of(actual).name(), name,
                        fmt::join(parameters, ", "), parameters.size(), form->second),
            "$", actual.name()));
        rename(name);
        replaced_ = true;
    }

    Arithmetic& arithmetic_;
    const std::string& name_;
    Operand call_;
    std::vector<Operand>& arguments_;
    /// The call now goes to one of Runnel's functions, so it is not a constant expression.
    bool replaced_ = false;
};

}  // namespace

bool is_math_function(std::string_view name) {
    return !listed(error_functions, name) &&
           (math_functions.contains({name, 1}) || math_functions.contains({name, 2}));
}

Operand call_builtin(Arithmetic& arithmetic, const std::string& name, Operand call,
                     std::vector<Operand>& arguments) {
    return BuiltinCall(arithmetic, name, std::move(call), arguments).read();
}

}  // namespace runnel
