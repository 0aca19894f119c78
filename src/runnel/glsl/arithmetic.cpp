#include "runnel/glsl/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "runnel/core/text.hpp"
#include "runnel/glsl/complex_numbers.hpp"
#include "runnel/glsl/shader.hpp"

namespace runnel {
namespace {

using enum GlslType::Base;

/// Whether the value can be a plain literal. Some compilers round longer literals to floats.
bool is_short_double(double value) {
    return std::abs(value) < 1e30 && static_cast<float>(value) == value &&
           parse_number(format_text("{:.8e}", value)) == value;
}

Operand joined(const Operand& left, const Operand& right, GlslType type) {
    return {.type = std::move(type),
            .first = left.first,
            .last = right.last,
            .constant = left.constant && right.constant,
            .uniform = left.uniform && right.uniform};
}

}  // namespace

std::set<WrittenQuotient> quotients_in(const std::vector<Token>& written) {
    std::set<WrittenQuotient> quotients;
    for (size_t at = 0; at < written.size(); ++at) {
        if (written[at] != "/") continue;
        quotients.emplace(written[at].in_directive ? std::nullopt : std::optional(written[at].line),
                          token_at(written, at - 1).text, token_at(written, at + 1).text);
    }
    return quotients;
}

TokenEdits CodeEdits::combined(const std::vector<Token>& tokens) const {
    TokenEdits all = replaced;
    const auto text_of = [&](size_t at) -> std::string& {
        return all.try_emplace(at, tokens[at].text).first->second;
    };
    for (const auto& [at, opening] : before) text_of(at).insert(0, opening);
    for (const auto& [at, closing] : after) text_of(at) += closing;
    // An edit must not run into a keyword, as it could in `return(a * b) + c`.
    for (auto& [at, text] : all) {
        if (token_at(tokens, at - 1).is_one_of("return else do case")) text.insert(0, " ");
    }
    return all;
}

void CodeEdits::wrap(size_t first, size_t last, const std::string& opening,
                     const std::string& closing) {
    before[first].insert(0, opening);
    after[last] += closing;
}

void add_vector_overloads(std::vector<std::string>& functions, const std::string& name,
                          const std::vector<GlslType>& arguments, const GlslType& result) {
    if (result.is_scalar()) return;
    std::vector<GlslType> elements;
    std::vector<std::string> parameters;
    std::vector<std::string> parts;
    for (const GlslType& type : arguments) {
        parts.push_back(format_text("rn_{}{}", parts.size(), type.is_scalar() ? "" : "[#]"));
        parameters.push_back(format_text("{} rn_{}", type.name(), parameters.size()));
        elements.push_back(type.element());
    }
    add_vector_overloads(functions, name, elements, result.element());
    const std::string call = format_text("{}({})", name, fmt::join(parts, ", "));
    std::vector<std::string> calls(result.columns > 1 ? result.columns : result.rows);
    for (size_t index = 0; index < calls.size(); ++index) {
        calls[index] = replace_all(call, "#", std::to_string(index));
    }
    std::string function = format_text("{0} {1}({2}) {{ return {0}({3}); }}", result.name(), name,
                                       fmt::join(parameters, ", "), fmt::join(calls, ", "));
    if (std::ranges::count(functions, function) == 0) functions.push_back(std::move(function));
}

SourceText support_code(const MathNeeds& needs) {
    // The includes go in one text, so that a file which several of them need is added once.
    std::string includes = "#include \"arithmetic.glsl\"\n";
    for (const auto& [needed, file] : {std::pair{needs.exact_doubles, "exact_double"},
                                       {needs.double_division, "doubles"},
                                       {needs.float_functions, "float_math"},
                                       {needs.double_functions, "double_math"}}) {
        if (needed) includes += format_text("#include \"{}.glsl\"\n", file);
    }
    SourceText text = expand_includes(includes, {"shaders/compute/support", 1}, read_embedded);
    for (const std::string& overload : needs.overloads) {
        for (const std::string_view line : split(overload, '\n'))
            text.push_back({std::string(line), {"generated"}, std::string(line)});
    }
    return text;
}

Arithmetic::Arithmetic(const SourceText& text, const std::vector<Token>& tokens,
                       const ArithmeticRules& rules)
    : needs_constant(rules.only_types), text_(text), tokens_(tokens), rules_(rules) {}

void Arithmetic::reject(size_t at, std::string_view problem) const {
    throw_input_error(text_[tokens_[at].line], problem);
}

GlslType Arithmetic::actual(const GlslType& written) const {
    return in_doubles() && written.base == float32 ? written.with_base(float64) : written;
}

void Arithmetic::wrap(const Operand& operand, const std::string& opening,
                      const std::string& closing) {
    edits.wrap(operand.first, operand.last, opening, closing);
}

void Arithmetic::define(const std::string& function) {
    if (std::ranges::count(needs.overloads, function) == 0) needs.overloads.push_back(function);
}

void Arithmetic::define_file(const std::string& path, const Slots& slots) {
    if (!defined_files_.emplace(path, slots).second) return;
    std::string functions;
    for (const SourceLine& line : fill_template(path, slots, {})) functions += line.code + "\n";
    define(functions);
}

void Arithmetic::vectorize(const std::string& name, const std::vector<GlslType>& arguments,
                           const GlslType& result) {
    add_vector_overloads(needs.overloads, name, arguments, result);
}

Operand Arithmetic::literal(size_t at) {
    const std::string text = lower_case(tokens_[at].text);
    Operand operand{.first = at, .last = at, .constant = true, .uniform = true};
    char* end = nullptr;
    const int64_t integer = std::strtoll(text.c_str(), &end, 0);
    if (const std::string_view suffix = end; suffix.empty() || suffix == "u") {
        operand.type.base = suffix.empty() ? int32 : uint32;
        if (integer <= INT32_MAX) operand.integer = integer;
        return operand;
    }
    const size_t suffix = std::min(text.find_first_of("lf"), text.size());
    const std::optional<double> value = parse_number(text.substr(0, suffix));
    const bool is_double = text.ends_with("lf");
    if (!value || text.size() - suffix > (is_double ? 2 : text.ends_with('f') ? 1 : 0))
        return operand;
    operand.type.base = is_double ? float64 : float32;
    set_real(operand, *value);
    return operand;
}

void Arithmetic::set_real(Operand& operand, double value) {
    operand.real = {value, operand.first};
    if (actual(operand.type).base == float64) write_double(operand, value, operand.first);
}

void Arithmetic::write_double(Operand& operand, double value, size_t at) {
    if (stays_constant() || is_short_double(value)) {
        edits.replaced[at] = format_text("({:#}lf)", value);
        return;
    }
    needs.exact_doubles = true;
    const auto bits = std::bit_cast<uint64_t>(value);
    edits.replaced[at] =
        format_text("rn_from_words({:#x}u, {:#x}u)", bits >> 32U, bits & UINT32_MAX);
    operand.constant = false;
}

void Arithmetic::use_as(Operand& operand, GlslType::Base base, Conversion how) {
    // In a metric, the product in int(a * b / c) must not overflow either.
    const bool takes_whole_part = rules_.is_metric && base == int32 && how == Conversion::cast &&
                                  !operand.operations.empty() &&
                                  tokens_[operand.operations.back().sign] == "/";
    if ((base >= float32 || takes_whole_part) && !operand.operations.empty() && !needs_constant) {
        redo_in_reals(operand, base, how);
    }
    if (base >= float32 && operand.first == operand.last) unwrap_literal(operand.first);
    operand.operations.clear();
    if (operand.real && base == float64) {
        write_double(operand, operand.real->first, operand.real->second);
    } else if (operand.real && !rules_.only_types && actual(operand.type).base == float32 &&
               operand.real->first != 0 && std::abs(operand.real->first) < 0x1p-150) {
        reject(operand.real->second,
               format_text("{} is 0 as a float. Compute it in a pass that writes a double field, "
                           "or change the units",
                           tokens_[operand.real->second].text));
    }
    operand.real.reset();
    if (operand.stored_as_float && in_doubles() && operand.type.base == float32) {
        wrap(operand,
             operand.type.array_depth > 0 ? "rn_widen(" : actual(operand.type).name() + "(");
    }
    operand.stored_as_float = false;
}

void Arithmetic::use_as_float(Operand& operand) {
    if (operand.stored_as_float) return;
    use_as(operand, float32);
    if (!in_doubles() || !operand.type.is_number()) return;
    wrap(operand, operand.type.with_base(float32).name() + "(");
}

std::optional<std::string> Arithmetic::function_for(std::string_view sign, const Operand& left,
                                                    const Operand& right) {
    const GlslType type = actual(common_type(left.type, right.type));
    const bool constant = left.constant && right.constant;
    if (!shapes_match(left.type, right.type)) return std::nullopt;
    if (sign == "%" && type.is_integer() && left.type.base == int32) {
        if (left.integer >= 0 && right.integer > 0) return std::nullopt;
        if (constant) return type.base == int32 ? std::optional("RN_CONSTANT_MOD") : std::nullopt;
        vectorize("rn_mod", {left.type, right.type}, type);
        return "rn_mod";
    }
    if (sign != "/" || type.base != float64 || (constant && stays_constant())) return std::nullopt;
    needs.double_division = true;
    vectorize("rn_quotient", {left.type.with_base(float64), right.type.with_base(float64)}, type);
    return "rn_quotient";
}

void Arithmetic::round_loop_limit(const Operand& left, size_t sign, const Operand& right) {
    const bool counts_first = left.first == left.last && !left.constant;
    const Operand& counter = counts_first ? left : right;
    const Operand& limit = counts_first ? right : left;
    const bool starts_condition =
        token_at(tokens_, left.first - 1) == ";" || token_at(tokens_, left.first - 2) == "while";
    if (!starts_condition || counter.first != counter.last || counter.constant ||
        !counter.type.is_integer() || !limit.constant || !limit.type.is_real()) {
        return;
    }
    const bool rounds_up = tokens_[sign].is_one_of(counts_first ? "< >=" : "> <=");
    const bool is_signed = counter.type.base == GlslType::Base::int32;
    // Below 0, no unsigned limit would serve for the other comparisons. Above it, they truncate.
    if (!is_signed && !rounds_up) return;
    wrap(limit, format_text("{}(clamp({}(", counter.type.name(), rounds_up ? "ceil" : "floor"),
         is_signed ? "), -2147483520.0, 2147483520.0))" : "), 0.0, 4294967040.0))");
}

Operand Arithmetic::binary(Operand left, size_t sign, Operand right) {
    const Token& token = tokens_[sign];
    if (auto result = complex_operation(*this, left, token, sign, right)) return *result;
    const GlslType common = common_type(left.type, right.type);
    const bool compares = token.is_one_of("== != < > <= >= && || ^^");
    if (common.is_integer() && !compares) {
        Operand result = joined(left, right, token.is_one_of("<< >>") ? left.type : common);
        note_integer_operation(result, left, sign, right);
        const auto function = function_for(token.text, left, right);
        if (!function) return result;
        edits.replaced[sign] = ",";
        wrap(result, *function + "(");
        return result;
    }
    // A metric compares integers as doubles, which hold them exactly and do not overflow.
    const bool exact = rules_.is_metric && common.is_integer();
    for (Operand* operand : {&left, &right}) {
        use_as(*operand, exact ? float64 : common.base,
               exact ? Conversion::cast : Conversion::implicit);
    }
    if (token.is_one_of("< <= > >=")) round_loop_limit(left, sign, right);
    if (compares) return joined(left, right, {boolean});
    Operand result =
        joined(left, right, token == "*" ? product_type(left.type, right.type) : common);
    if (const auto function = function_for(token.text, left, right)) {
        for (const Operand* operand : {&left, &right}) {
            if (actual(operand->type).base == float64) continue;
            wrap(*operand, operand->type.with_base(float64).name() + "(");
        }
        edits.replaced[sign] = ",";
        wrap(result, *function + "(");
        result.constant = false;
    }
    if (token == "*") {
        result.product = {left.span(), sign, right.span()};
    }
    if (token.is_one_of("+ -")) fuse_sum(left, sign, right, result);
    return result;
}

Operand Arithmetic::assign(const Operand& target, size_t sign, Operand value) {
    if (auto result = complex_assignment(*this, target, tokens_[sign], sign, value)) return *result;
    const bool to_floats = target.stored_as_float && target.type.base == float32;
    to_floats ? use_as_float(value) : use_as(value, target.type.base);
    Operand result{target.type, target.first, value.last};
    result.stored_as_float = target.stored_as_float;
    const std::string& text = tokens_[sign].text;
    if (tokens_[sign].is_one_of("+= -=")) fuse_update(target, sign, value);
    // An assignment to a constant or a param is left as it is, for the driver to report.
    const auto function = to_floats || target.uniform
                              ? std::nullopt
                              : function_for(text.substr(0, text.size() - 1), target, value);
    if (!function || !target.type.is_number()) return result;
    const std::string type = actual(target.type).name();
    const GlslType given = target.type.is_real() ? value.type.with_base(float64) : value.type;
    define(
        format_text("{0} {1}_into(inout {0} rn_0, {2} rn_1) {{ return rn_0 = {1}(rn_0, rn_1); }}",
                    type, *function, given.name()));
    edits.replaced[sign] = ",";
    wrap(result, *function + "_into(");
    return result;
}

Operand Arithmetic::choose(const Operand& condition, Operand yes, Operand no) {
    if (no.type.is_complex) convert_complex(*this, yes, no.type);
    if (yes.type.is_complex) convert_complex(*this, no, yes.type);
    const GlslType common = common_type(yes.type, no.type);
    Operand result = joined(condition, no, common.is_number() ? common : yes.type);
    if (common.is_integer()) {
        result.take_operations(yes);
        result.take_operations(no);
    } else {
        use_as(yes, common.base);
        use_as(no, common.base);
    }
    result.constant = condition.constant && yes.constant && no.constant;
    result.uniform &= yes.uniform;
    return result;
}

}  // namespace runnel
