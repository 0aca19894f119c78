#include "runnel/glsl/tokens.hpp"

#include <algorithm>
#include <array>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr std::string_view assignments = "= += -= *= /= %= &= |= ^= <<= >>= ++ --";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool starts_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

size_t token_length(std::string_view code) {
    if (const size_t length = string_literal_length(code)) return length;
    const bool number =
        is_digit(code[0]) || (code.size() > 1 && code[0] == '.' && is_digit(code[1]));
    if (number || starts_name(code[0])) {
        size_t length = 1;
        for (; length < code.size(); ++length) {
            const char c = code[length];
            const bool exponent_sign =
                (c == '+' || c == '-') && (code[length - 1] == 'e' || code[length - 1] == 'E');
            if (!starts_name(c) && !is_digit(c) && !(number && (c == '.' || exponent_sign))) break;
        }
        return length;
    }
    constexpr std::array<std::string_view, 21> operators{
        "<<=", ">>=", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=",
        "&=",  "|=",  "^=", "++", "--", "&&", "||", "^^", "<<", ">>"};
    for (const std::string_view text : operators) {
        if (code.starts_with(text)) return text.size();
    }
    return 1;
}

}  // namespace

bool Token::is_name() const {
    return !text.empty() && starts_name(text[0]);
}

bool Token::is_one_of(std::string_view words) const {
    return listed(words, text);
}

int Token::nesting_change() const {
    if (text == "(" || text == "[" || text == "{") return 1;
    return text == ")" || text == "]" || text == "}" ? -1 : 0;
}

const Token& token_at(const std::vector<Token>& tokens, size_t at) {
    static const Token none;
    return at < tokens.size() ? tokens[at] : none;
}

std::vector<size_t> separators_in(const std::vector<Token>& tokens, size_t at,
                                  std::string_view separator) {
    std::vector<size_t> found;
    for (int nesting = 0; at < tokens.size(); ++at) {
        nesting += tokens[at].nesting_change();
        if (nesting == 0 || (nesting == 1 && tokens[at] == separator)) found.push_back(at);
        if (nesting == 0) return found;
    }
    return {};
}

size_t after_brackets(const std::vector<Token>& tokens, size_t at) {
    if (token_at(tokens, at).nesting_change() <= 0) return at;
    const std::vector<size_t> ends = separators_in(tokens, at);
    return ends.empty() ? tokens.size() : ends.back() + 1;
}

size_t end_of_expression(const std::vector<Token>& tokens, size_t at) {
    while (at < tokens.size() && !tokens[at].is_one_of(", ; ) ] }"))
        at = std::max(at + 1, after_brackets(tokens, at));
    return at;
}

size_t after_statement(const std::vector<Token>& tokens, size_t at) {
    // The statements that have begun, and may go on with `else` or `while`.
    std::vector<std::string_view> endings;
    while (at < tokens.size()) {
        const Token& token = tokens[at];
        if (token.is_one_of("if do")) endings.emplace_back(token == "if" ? "else" : "while");
        if (token.is_one_of("if do for while switch")) {
            at = token == "do" ? at + 1 : after_brackets(tokens, at + 1);
            continue;
        }
        while (token != "{" && at < tokens.size() && tokens[at] != ";")
            at = std::max(at + 1, after_brackets(tokens, at));
        at = std::max(at + 1, after_brackets(tokens, at));
        while (!endings.empty() && token_at(tokens, at) != endings.back()) endings.pop_back();
        if (endings.empty()) break;
        if (endings.back() == "else") ++at;
        endings.pop_back();
    }
    return std::min(at, tokens.size());
}

bool asks_length(const std::vector<Token>& tokens, size_t name) {
    return token_at(tokens, name + 1) == "." && token_at(tokens, name + 2) == "length" &&
           token_at(tokens, name + 3) == "(";
}

bool is_assigned(const std::vector<Token>& tokens, size_t name) {
    size_t at = name + 1;
    while (token_at(tokens, at).is_one_of("( [ ."))
        at = tokens[at] == "." ? at + 2 : after_brackets(tokens, at);
    return token_at(tokens, name - 1).is_one_of("++ --") ||
           token_at(tokens, at).is_one_of(assignments);
}

bool has_output_parameters(const std::vector<Token>& tokens) {
    return std::ranges::any_of(tokens, [](const Token& token) {
        return token.is_one_of(
            "out inout modf frexp uaddCarry usubBorrow umulExtended imulExtended");
    });
}

bool may_be_assigned(const std::vector<Token>& tokens, size_t name, bool has_outputs) {
    size_t before = name - 1;
    while (token_at(tokens, before) == "(") --before;
    size_t after = name + 1;
    while (token_at(tokens, after).is_one_of("[ . )"))
        after = tokens[after] == "[" ? after_brackets(tokens, after)
                                     : after + (tokens[after] == "." ? 2 : 1);
    return token_at(tokens, before).is_one_of("++ --") ||
           token_at(tokens, after).is_one_of(assignments) ||
           (has_outputs && token_at(tokens, name - 1).is_one_of("( ,"));
}

void apply_edits(SourceText& source, const std::vector<Token>& tokens, const TokenEdits& edits) {
    // Edit from the end, so that the columns of earlier tokens stay valid.
    std::for_each(edits.rbegin(), edits.rend(), [&](const auto& edit) {
        const Token& old = tokens.at(edit.first);
        source[old.line].code.replace(old.column, old.text.size(), edit.second);
    });
}

std::vector<Token> tokenize(const SourceText& source) {
    std::vector<Token> tokens;
    bool continued_directive = false;
    for (size_t line = 0; line < source.size(); ++line) {
        const std::string_view code = source[line].code;
        const bool in_directive = continued_directive || trim(code).starts_with('#');
        continued_directive = in_directive && code.ends_with('\\');
        for (size_t at = 0; (at = code.find_first_not_of(" \t\\", at)) != std::string_view::npos;) {
            const size_t length = token_length(code.substr(at));
            tokens.push_back({std::string(code.substr(at, length)), line, at, in_directive});
            at += length;
        }
    }
    return tokens;
}

}  // namespace runnel
