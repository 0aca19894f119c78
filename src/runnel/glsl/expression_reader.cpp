#include "runnel/glsl/expression_reader.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "runnel/core/format.hpp"
#include "runnel/glsl/builtin_calls.hpp"
#include "runnel/glsl/complex_numbers.hpp"

namespace runnel {
namespace {

using enum GlslType::Base;
using OperationKind = DoubleOperation::Kind;
using Node = SyntaxTree::Expression::Kind;

constexpr int max_code_nesting = 1000;

}  // namespace

int precedence_of(const Token& token) {
    constexpr std::array levels{"||",    "^^",        "&&",    "|",   "^",    "&",
                                "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    const auto* level =
        std::ranges::find_if(levels, [&](const char* signs) { return token.is_one_of(signs); });
    return level == levels.end() ? 0 : static_cast<int>(level - levels.begin()) + 1;
}

ExpressionReader::Level::Level(ExpressionReader& reader) : depth_(reader.depth_) {
    // A tree is made of rewritten code, in which each term of a sum may nest two levels deeper.
    if (++depth_ <= (reader.tree ? 5 * max_code_nesting / 2 : max_code_nesting)) return;
    reader.arithmetic_.reject(reader.next_ - 1,
                              format_text("code nests at most {} deep", max_code_nesting));
}

ExpressionReader::ExpressionReader(const std::vector<Token>& tokens, Arithmetic& arithmetic,
                                   Symbols& symbols)
    : tokens_(tokens), arithmetic_(arithmetic), symbols_(symbols) {
    while (peek().in_directive) ++next_;
}

size_t ExpressionReader::take() {
    if (at_end()) throw SyntaxError{tokens_.size() - 1};
    const size_t taken = next_++;
    while (peek().in_directive) ++next_;
    return taken;
}

bool ExpressionReader::accept(std::string_view text) {
    const bool found = peek() == text;
    if (found) take();
    return found;
}

size_t ExpressionReader::expect(std::string_view text) {
    const size_t at = take();
    if (tokens_[at] != text) throw SyntaxError{at};
    return at;
}

Operand ExpressionReader::recorded(Node kind, size_t at, Operand result) {
    if (tree) tree->add(kind, at, result);
    return result;
}

Operand ExpressionReader::expression() {
    Operand result = assignment();
    while (accept(",")) {
        Operand last = assignment();
        arithmetic_.use_as(last, other);
        result = recorded(Node::sequence, last.first - 1, {last.type, result.first, last.last});
    }
    return result;
}

Operand ExpressionReader::assignment() {
    const Level level(*this);
    Operand left = binary(1);
    if (accept("?")) {
        Operand yes = expression();
        expect(":");
        Operand no = assignment();
        const GlslType::Base base = common_type(yes.type, no.type).base;
        note_conversion(yes, base);
        note_conversion(no, base);
        return recorded(Node::choice, left.last + 1,
                        arithmetic_.choose(left, std::move(yes), std::move(no)));
    }
    if (!peek().is_one_of("= += -= *= /= %= &= |= ^= <<= >>=")) return left;
    const size_t sign = take();
    Operand value = assignment();
    const Span given = value.span();
    note_conversion(value, left.type.base);
    Operand result = arithmetic_.assign(left, sign, std::move(value));
    if (tokens_[sign] != "=") note(OperationKind::assignment, sign, {left.span(), given}, result);
    double_arrays.note_change(left, result.span(), tokens_[sign] == "=" ? &given : nullptr);
    flow.feed(flow.target_at(left.first), result.first, result.last);
    return recorded(Node::assignment, sign, std::move(result));
}

void ExpressionReader::constant_expression() {
    const bool before = std::exchange(arithmetic_.needs_constant, true);
    assignment();
    if (tree) tree->fix_last();
    arithmetic_.needs_constant = before;
}

int ExpressionReader::array_sizes() {
    int count = 0;
    for (; accept("["); ++count) {
        if (peek() != "]") constant_expression();
        expect("]");
    }
    return count;
}

GlslType ExpressionReader::type_named(size_t at, bool widens) {
    const std::string& name = tokens_[at].text;
    GlslType type = symbols_.builtin(name).value_or(GlslType{.struct_name = name});
    if (type.is_complex) {
        arithmetic_.edits.replaced[at] = (widens ? arithmetic_.actual(type) : type).name();
    } else if (widens && arithmetic_.actual(type) != type) {
        arithmetic_.edits.replaced[at] = type.is_scalar() ? "double" : "d" + name;
    }
    return type;
}

void ExpressionReader::convert(Operand& value, const GlslType& type) {
    convert_complex(arithmetic_, value, type);
    note_conversion(value, type.base);
    arithmetic_.use_as(value, type.base);
}

void ExpressionReader::note_declarator(DoubleArrays::Declarator declared) {
    if (declared.type.base == float64) double_arrays.declarators.push_back(std::move(declared));
}

void ExpressionReader::note_insertion(const GlslType& array, size_t first, size_t last) {
    if (!DoubleArrays::includes(array) || array.array_depth > 1) return;
    double_arrays.uses.push_back({DoubleArrays::Use::Kind::insert, {array.element(), first, last}});
}

void ExpressionReader::note(OperationKind kind, size_t at, std::vector<Span> operands,
                            const Operand& result) {
    const auto is_double = [](const Span& value) { return value.type.base == float64; };
    if (result.constant || (!is_double(result.span()) && std::ranges::none_of(operands, is_double)))
        return;
    double_operations.push_back({kind, at, std::move(operands), result.span()});
}

void ExpressionReader::note_conversion(const Operand& value, GlslType::Base base,
                                       Arithmetic::Conversion how) {
    if (base == other || value.type.base == other || value.type.base == base) return;
    // A conversion that GLSL does not make by itself is left for the driver to refuse.
    if (how == Arithmetic::Conversion::implicit &&
        !converts_implicitly(value.type, value.type.with_base(base)))
        return;
    note(OperationKind::conversion, value.first, {value.span()},
         {value.type.with_base(base), value.first, value.last, value.constant});
}

void ExpressionReader::note_step(size_t sign, const Operand& inner, Operand& result) {
    if (inner.type.is_complex) arithmetic_.reject(sign, "a complex number takes += 1 or -= 1");
    note(OperationKind::step, sign, {inner.span()}, result);
    double_arrays.note_change(inner, result.span());
    result.element_use.reset();
}

Operand ExpressionReader::binary(int min_precedence) {
    Operand left = unary();
    for (int precedence = 0; (precedence = precedence_of(peek())) >= min_precedence;) {
        const size_t sign = take();
        if (tokens_[sign] == "*" && peek() == "*")
            arithmetic_.reject(sign, "GLSL has no **; write a power as u * u or pow(u, 2.0)");
        Operand right = binary(precedence + 1);
        if (tokens_[sign] == "^" && (left.type.base == float32 || left.type.base == float64))
            arithmetic_.reject(
                sign, "^ is the exclusive or of integers; write a power as u * u or pow(u, 2.0)");
        const GlslType::Base base = common_type(left.type, right.type).base;
        note_conversion(left, base);
        note_conversion(right, base);
        std::vector operands{left.span(), right.span()};
        left = arithmetic_.binary(std::move(left), sign, std::move(right));
        note(OperationKind::binary, sign, std::move(operands), left);
        if (tree) tree->add(Node::binary, sign, left);
    }
    return left;
}

Operand ExpressionReader::unary() {
    if (!peek().is_one_of("+ - ! ~ ++ --")) {
        Operand operand = primary();
        while (peek().is_one_of("[ . ++ --")) operand = select(operand);
        if (operand.type.array_depth > 0) widen_if_shared(operand);
        return operand;
    }
    const Level level(*this);
    const size_t sign = take();
    const Operand inner = unary();
    Operand operand = inner;
    operand.first = sign;
    if (tokens_[sign].is_one_of("++ --")) note_step(sign, inner, operand);
    if (tokens_[sign] == "-") note(OperationKind::sign, sign, {inner.span()}, operand);
    if (tokens_[sign].is_one_of("+ -")) {
        if (operand.integer && tokens_[sign] == "-") operand.integer = -*operand.integer;
    } else {
        operand.integer.reset();
        operand.operations.clear();
        operand.product.reset();
    }
    return recorded(tokens_[sign].is_one_of("++ --") ? Node::step : Node::unary, sign,
                    std::move(operand));
}

Operand ExpressionReader::primary() {
    const size_t at = take();
    const Token& token = tokens_[at];
    if (token == "(") {
        Operand inner = expression();
        inner.first = at;
        inner.last = expect(")");
        return recorded(Node::group, at, std::move(inner));
    }
    if (std::isdigit(token.text[0]) != 0 || (token.text[0] == '.' && token != "."))
        return recorded(Node::literal, at, arithmetic_.literal(at));
    if (!token.is_name()) throw SyntaxError{at};
    const bool is_type = symbols_.builtin(token.text) ||
                         (symbols_.structs.contains(token.text) && peek().is_one_of("( [") &&
                          symbols_.find(token.text).type == GlslType{});
    if (is_type) return recorded(Node::constructor, at, construct(at));
    if (peek() == "(") return call(at);
    const OuterNames::Field* field = symbols_.field(token.text);
    const bool has_member = field != nullptr && peek() == "." &&
                            (peek(1).is_one_of("at sample size given") ||
                             (peek(1).is_one_of("set add min max compare_swap") && peek(2) == "("));
    return has_member ? field_member(at, *field) : variable(at);
}

Operand ExpressionReader::variable(size_t name) {
    const Symbol symbol = symbols_.find(tokens_[name].text);
    if (symbol.lost_const && arithmetic_.needs_constant) revisited.insert(*symbol.lost_const);
    flow.mention(name, symbols_.key_of(tokens_[name].text));
    Operand operand{symbol.type,     name,           name,
                    symbol.constant, symbol.uniform, symbol.stored_as_float};
    if (symbol.value) arithmetic_.set_real(operand, *symbol.value);
    if (tree) tree->add_variable_use(symbol.key, operand);
    return operand;
}

void ExpressionReader::widen_if_shared(const Operand& operand) {
    if (!operand.stored_as_float || !arithmetic_.in_doubles()) return;
    const Symbol symbol = symbols_.find(tokens_[operand.first].text);
    if (symbol.shared_declaration) revisited.insert(*symbol.shared_declaration);
}

Operand ExpressionReader::select(const Operand& whole) {
    Operand part{whole.type,     whole.first,   take(),
                 whole.constant, whole.uniform, whole.stored_as_float};
    part.element_use = whole.element_use;
    const size_t sign = part.last;
    if (tokens_[sign] == "[") {
        const Operand index = expression();
        part.type = whole.type.element();
        part.last = expect("]");
        part.constant &= index.constant;
        part.uniform &= index.uniform;
        if (DoubleArrays::includes(whole.type) && part.type.array_depth == 0) {
            part.element_use = double_arrays.uses.size();
            double_arrays.uses.push_back({DoubleArrays::Use::Kind::read, part.span()});
        }
        return recorded(Node::index, sign, std::move(part));
    }
    if (tokens_[sign] == ".") {
        part.last = take();
        if (tokens_[part.last] == "length" && accept("("))
            return recorded(Node::length, part.last,
                            {{int32}, part.first, expect(")"), true, true});
        part.type = symbols_.member_type(whole.type, tokens_[part.last].text);
        const size_t name = part.last;
        return recorded(Node::member, name, std::move(part));
    }
    note_step(sign, whole, part);
    return recorded(Node::step, sign, std::move(part));
}

std::vector<Operand> ExpressionReader::arguments(Operand& call) {
    std::vector<Operand> list;
    expect("(");
    if (!accept("void") && peek() != ")") {
        do list.push_back(assignment());
        while (accept(","));
    }
    call.last = expect(")");
    return list;
}

Operand ExpressionReader::construct(size_t name) {
    Operand result{type_named(name, true), name};
    result.type.array_depth = array_sizes();
    const bool is_array = result.type.array_depth > 0;
    const bool was_in_table = std::exchange(arithmetic_.in_table, arithmetic_.in_table || is_array);
    std::vector<Operand> parts = arguments(result);
    if (is_array) note_declarator({name, name, std::nullopt, result.type});
    const auto members = symbols_.structs.find(result.type.struct_name);
    const bool is_struct = members != symbols_.structs.end() && !is_array;
    for (size_t index = 0; index < parts.size(); ++index) {
        Operand& part = parts[index];
        const bool is_member = is_struct && index < members->second.size();
        note_insertion(result.type, part.first, part.last);
        if (is_member || is_array) {
            convert_complex(arithmetic_, part,
                            is_member ? members->second[index].type : result.type.element());
        }
        // An explicit float(x) rounds a double, even in a pass of doubles.
        const bool rounds = result.type.base == float32 && part.type.base == float64 &&
                            !symbols_.outer().floats_are_doubles &&
                            (result.type.is_scalar() || !arithmetic_.in_doubles());
        if (rounds && part.first == part.last)
            arithmetic_.needs.rounded_names.insert(tokens_[part.first].text);
        const GlslType::Base base = (is_member ? members->second[index].type : result.type).base;
        const auto how =
            is_array || is_struct ? Arithmetic::Conversion::implicit : Arithmetic::Conversion::cast;
        note_conversion(part, base, how);
        rounds ? arithmetic_.use_as_float(part) : arithmetic_.use_as(part, base, how);
    }
    if (result.type.is_complex && !is_array) complete_complex(arithmetic_, result, parts);
    arithmetic_.in_table = was_in_table;
    result.constant = std::ranges::all_of(parts, &Operand::constant);
    result.uniform = std::ranges::all_of(parts, &Operand::uniform);
    return result;
}

Operand ExpressionReader::call(size_t name) {
    const std::string& text = tokens_[name].text;
    Operand result{.first = name};
    std::vector<Operand> given = arguments(result);
    if (const OuterNames::Field* field = symbols_.field(text)) {
        return {.type = field->type, .first = name, .last = result.last, .stored_as_float = true};
    }
    std::vector<GlslType> types(given.size());
    std::ranges::transform(given, types.begin(), &Operand::type);
    // A user's own sin(double) must not capture calls that match GLSL's sin(float).
    UserFunction* function = symbols_.overload(text, types, !is_math_function(text));
    if (text == "modf" && !given.empty()) widen_if_shared(given.back());
    if ((text == "modf" || text == "frexp") && !given.empty())
        flow.feed(flow.target_at(given.back().first), name, result.last);
    if (function == nullptr) {
        const std::optional<Operand> complex = symbols_.outer().has_complex_numbers
                                                   ? complex_call(arithmetic_, text, result, given)
                                                   : std::nullopt;
        result = complex ? *complex : call_builtin(arithmetic_, text, std::move(result), given);
        std::vector<Span> operands(given.size());
        std::ranges::transform(given, operands.begin(), &Operand::span);
        note(OperationKind::call, name, std::move(operands), result);
        if (text == "modf" && !given.empty())
            double_arrays.note_change(given.back(), result.span());
        if (tree && !types.empty())
            result.type = texture_result(text, types[0]).value_or(result.type);
        return recorded(Node::call, name, std::move(result));
    }
    function->mentions.push_back(name);
    flow.mention(name, text);
    for (size_t index = 0; index < given.size(); ++index) {
        const std::string parameter = PreciseFlow::parameter_key(text, index);
        flow.feed(parameter, given[index].first, given[index].last);
        if (function->outputs.contains(index)) {
            widen_if_shared(given[index]);
            double_arrays.note_change(given[index], {function->result, name, result.last});
            flow.copy(flow.target_at(given[index].first), parameter);
        } else {
            convert_complex(arithmetic_, given[index], function->parameters[index]);
            note_conversion(given[index], function->parameters[index].base);
        }
        arithmetic_.use_as(given[index], function->parameters[index].base);
    }
    result.type = function->result;
    if (tree) tree->add_call(function->mentions.front(), result);
    return result;
}

void ExpressionReader::note_scatter(size_t name, const Token& how, size_t last) {
    MathNeeds& needs = arithmetic_.needs;
    const bool is_statement = token_at(tokens_, name - 1).is_one_of("; { } ) else do") &&
                              token_at(tokens_, last + 1) == ";";
    if (!is_statement) needs.fields_with_used_results.insert(tokens_[name].text);
    if (how.is_one_of("min max")) needs.compared_fields.insert(tokens_[name].text);
}

Operand ExpressionReader::field_member(size_t name, const OuterNames::Field& field) {
    expect(".");
    Operand result{field.type, name, take()};
    const Token& member = tokens_[result.last];
    if (member == "size") return {{int32, field.axes}, name, result.last, true, true};
    if (member == "given") return {{boolean}, name, result.last, true, true};
    std::vector<Operand> given = arguments(result);
    if (member == "sample") {
        for (Operand& coordinate : given) arithmetic_.use_as(coordinate, float32);
        return result;
    }
    if (field.type.is_complex && member.is_one_of("min max"))
        arithmetic_.reject(name, "complex numbers have no order, so they take only set and add");
    if (member != "at" && !given.empty()) {
        note_scatter(name, member, result.last);
        convert_complex(arithmetic_, given.back(), field.type);
        field.type.base == float32 ? arithmetic_.use_as_float(given.back())
                                   : arithmetic_.use_as(given.back(), field.type.base);
    }
    result.stored_as_float = true;
    return result;
}

}  // namespace runnel
