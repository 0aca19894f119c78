// Parses the subset of Python that `runnel eval` accepts.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/ops/expr/expression_node.hpp"

namespace runnel {
namespace {

constexpr int max_nesting = 200;

struct Operator {
    int precedence;
    std::string_view function;
};

constexpr int comparison = 1;
constexpr int unary = 8;

const std::map<std::string, Operator> operators{
    {"<", {comparison, "less"}},    {"<=", {comparison, "less_equal"}},
    {">", {comparison, "greater"}}, {">=", {comparison, "greater_equal"}},
    {"==", {comparison, "equal"}},  {"!=", {comparison, "not_equal"}},
    {"|", {2, "bitwise_or"}},       {"^", {3, "bitwise_xor"}},
    {"&", {4, "bitwise_and"}},      {"<<", {5, "left_shift"}},
    {">>", {5, "right_shift"}},     {"+", {6, "add"}},
    {"-", {6, "subtract"}},         {"*", {7, "multiply"}},
    {"/", {7, "divide"}},           {"//", {7, "floor_divide"}},
    {"%", {7, "remainder"}},        {"**", {unary + 1, "power"}}};

const std::map<std::string, double> named_constants{
    {"pi", std::numbers::pi}, {"e", std::numbers::e}, {"inf", HUGE_VAL}, {"nan", NAN}};

/// Tokenizes as GLSL, then joins ** and // and splits ++ and --.
std::vector<Token> python_tokens(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    std::vector<Token> tokens;
    for (Token token : tokenize({{text}})) {
        if (token.is_one_of("* /") && !tokens.empty() && tokens.back() == token.text &&
            tokens.back().column + 1 == token.column) {
            tokens.back().text += token.text;
            continue;
        }
        if (token.is_one_of("++ --")) {
            token.text.resize(1);
            tokens.push_back(token);
        }
        tokens.push_back(token);
    }
    return tokens;
}

/// The exact value of a decimal or hexadecimal integer, if it fits 64 bits.
std::optional<uint64_t> integer_literal(std::string_view text) {
    const bool is_hex = text.starts_with("0x");
    const char* last = text.data() + text.size();
    uint64_t value = 0;
    const auto [end, error] =
        std::from_chars(text.data() + (is_hex ? 2 : 0), last, value, is_hex ? 16 : 10);
    return error == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

class Parser {
public:
    Parser(std::string_view text, const std::map<std::string, Array>& arrays)
        : tokens_(python_tokens(std::string(text))), arrays_(arrays) {}

    Expr parse() {
        Expr result = binary(0);
        if (at_ < tokens_.size()) unexpected();
        return result;
    }

private:
    const Token& next() const { return token_at(tokens_, at_); }

    bool take(std::string_view text) {
        if (next() != text) return false;
        ++at_;
        return true;
    }

    [[noreturn]] void unexpected() const {
        if (at_ >= tokens_.size()) throw_input_error("the expression ends too soon");
        const char* hint = next().is_one_of("and or not && || !")
                               ? "; join conditions as (a > 0) & ~(b > 0)"
                           : next().is_one_of("? if") ? "; use where(condition, a, b)"
                                                      : "";
        throw_input_error("'{}' is not expected at column {} of the expression{}", next().text,
                          next().column + 1, hint);
    }

    Expr binary(int min_precedence) {
        if (++nesting_ > max_nesting)
            throw_input_error("an expression nests at most {} deep", max_nesting);
        Expr left = operand();
        bool compared = false;
        while (operators.contains(next().text) &&
               operators.at(next().text).precedence >= min_precedence) {
            const auto [precedence, function] = operators.at(tokens_[at_++].text);
            if (precedence == comparison && std::exchange(compared, true)) {
                throw_input_error(
                    "comparisons do not chain, and & binds tighter; write (a < b) & (b < c)");
            }
            if (function == "bitwise_xor" && is_inexact(left.dtype())) {
                throw_input_error("^ is the exclusive or of integers; a power is **");
            }
            left = call(function, {left, binary(function == "power" ? unary : precedence + 1)});
        }
        --nesting_;
        return left;
    }

    Expr operand() {
        if (take("-")) return -binary(unary);
        if (take("+")) return binary(unary);
        if (take("~")) return ~binary(unary);
        Expr value = take("(")                             ? closed(binary(0))
                     : next().is_name() && next() != "not" ? named()
                                                           : number();
        while (next().is_one_of("[ ."))
            value = tokens_[at_++] == "[" ? value[indices()] : attribute(value);
        return value;
    }

    Expr attribute(const Expr& value) {
        if (take("T")) return value.transposed(reversed_axes(value.shape().size()));
        if (next().is_one_of("real imag")) return call(tokens_[at_++].text, {value});
        if (!next().is_name()) unexpected();
        if (!take("astype")) {
            throw_input_error("an array has no '.{}' here; it has .T, .real, .imag and .astype()",
                              next().text);
        }
        if (!take("(")) unexpected();
        take_numpy_prefix();
        if (!next().is_name()) unexpected();
        return closed(cast(value, parse_dtype(tokens_[at_++].text)));
    }

    std::vector<BasicIndex> indices() {
        std::vector<BasicIndex> entries{index()};
        while (take(",") && next() != "]") entries.push_back(index());
        if (!take("]")) unexpected();
        return entries;
    }

    BasicIndex index() {
        if (take(".")) {
            if (!take(".") || !take(".")) unexpected();
            return Ellipsis{};
        }
        if (next().is_one_of(", ]")) unexpected();
        const std::optional<int64_t> start = slice_part();
        if (!take(":")) return start ? BasicIndex(*start) : NewAxis{};
        const std::optional<int64_t> stop = slice_part();
        return Slice{start, stop, take(":") ? slice_part().value_or(1) : 1};
    }

    /// Gives nothing for None, and for a part that is left out.
    std::optional<int64_t> slice_part() {
        if (next().is_one_of(": , ]")) return std::nullopt;
        const size_t first = at_;
        take_numpy_prefix();
        if (take("None") || take("newaxis")) return std::nullopt;
        at_ = first;
        const Node part = binary(0).node();
        if (!part->is_number() || !is_integer(part->dtype)) {
            throw_input_error(
                "the index at column {} must be a whole number, a slice, None or ...; the op "
                "'take' picks by an array",
                tokens_[first].column + 1);
        }
        return static_cast<int64_t>(std::clamp(part->number.real(), -0x1p62L, 0x1p62L));
    }

    bool take_numpy_prefix() {
        const bool is_there = next().is_one_of("np numpy") && token_at(tokens_, at_ + 1) == ".";
        if (is_there) at_ += 2;
        return is_there;
    }

    Expr closed(Expr inside) {
        if (!take(")")) unexpected();
        return inside;
    }

    Expr number() {
        std::string text = lower_case(next().text);
        if (const std::optional<uint64_t> whole = integer_literal(text)) {
            ++at_;
            return *whole;
        }
        const bool imaginary = text.ends_with('j');
        const std::optional<double> value =
            parse_number(text.substr(0, text.size() - (imaginary ? 1 : 0)));
        if (!value) unexpected();
        ++at_;
        if (imaginary) return std::complex(0.0, *value);
        return *value;
    }

    Expr named() {
        const bool from_numpy = take_numpy_prefix();
        if (!next().is_name()) unexpected();
        const std::string name = tokens_[at_++].text;
        if (take("(")) {
            std::vector<Expr> arguments{binary(0)};
            while (take(",")) arguments.push_back(binary(0));
            return closed(call(name, arguments));
        }
        if (!from_numpy && arrays_.contains(name)) return arrays_.at(name);
        if (name == "True" || name == "False") return name == "True";
        if (named_constants.contains(name)) return named_constants.at(name);
        throw_input_error("the expression uses '{0}', which is not given; add {0}=FILE", name);
    }

    std::vector<Token> tokens_;
    const std::map<std::string, Array>& arrays_;
    size_t at_ = 0;
    int nesting_ = 0;
};

}  // namespace

Expr parse_expression(std::string_view text, const std::map<std::string, Array>& arrays) {
    return Parser(text, arrays).parse();
}

}  // namespace runnel
