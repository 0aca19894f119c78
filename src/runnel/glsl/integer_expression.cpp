#include "runnel/glsl/integer_expression.hpp"

#include <array>
#include <cstdlib>

#include "runnel/glsl/shader.hpp"

namespace runnel {
namespace {

constexpr int max_nesting = 200;
/// The binary operators, from the lowest precedence to the highest.
constexpr std::array levels{"||",    "&&",        "|",     "^",   "&",
                            "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};

/// Applies an operator in wrapping 32-bit arithmetic. Division by zero gives 0.
int64_t apply(const Token& sign, int64_t a, int64_t b) {
    const std::map<std::string_view, int64_t> results{{"||", a != 0 || b != 0},
                                                      {"&&", a != 0 && b != 0},
                                                      {"|", a | b},
                                                      {"^", a ^ b},
                                                      {"&", a & b},
                                                      {"==", a == b},
                                                      {"!=", a != b},
                                                      {"<", a < b},
                                                      {"<=", a <= b},
                                                      {">", a > b},
                                                      {">=", a >= b},
                                                      {"<<", a * (int64_t{1} << (b & 31))},
                                                      {">>", a >> (b & 31)},
                                                      {"+", a + b},
                                                      {"-", a - b},
                                                      {"*", a * b},
                                                      {"/", b == 0 ? 0 : a / b},
                                                      {"%", b == 0 ? 0 : a % b}};
    return static_cast<int32_t>(results.at(sign.text));
}

struct Evaluator {
    const std::vector<Token>& tokens;
    const SourceLine& line;
    const std::function<int64_t(const std::string&)>& value_of;
    size_t at = 0;

    [[noreturn]] void reject() const {
        throw_input_error(line, "this needs arithmetic on whole numbers");
    }

    int64_t binary(size_t level, int depth) {
        if (level == levels.size()) return operand(depth);
        int64_t left = binary(level + 1, depth);
        while (at < tokens.size() && tokens[at].is_one_of(levels.at(level))) {
            const Token& sign = tokens[at++];
            left = apply(sign, left, binary(level + 1, depth));
        }
        return left;
    }

    int64_t operand(int depth) {
        if (depth > max_nesting)
            throw_input_error(line, "an expression nests at most {} deep", max_nesting);
        if (at >= tokens.size()) reject();
        const Token& token = tokens[at++];
        if (token.is_one_of("+ - ~ !")) {
            const int64_t value = operand(depth + 1);
            return token == "+"   ? value
                   : token == "-" ? -value
                   : token == "~" ? ~value
                                  : static_cast<int64_t>(value == 0);
        }
        if (token == "(") {
            const int64_t value = binary(0, depth + 1);
            if (token_at(tokens, at++) != ")") reject();
            return value;
        }
        if (token.is_name()) return value_of(token.text);
        char* end = nullptr;
        const int64_t value = std::strtoll(token.text.c_str(), &end, 0);
        if (end == token.text.c_str() || (*end != '\0' && *end != 'u' && *end != 'U')) reject();
        return static_cast<int32_t>(value);
    }
};

}  // namespace

int64_t evaluate_integers(const std::vector<Token>& tokens, const SourceLine& line,
                          const std::function<int64_t(const std::string&)>& value_of) {
    Evaluator evaluator{tokens, line, value_of};
    const int64_t value = evaluator.binary(0, 0);
    if (evaluator.at != tokens.size()) evaluator.reject();
    return value;
}

std::optional<int64_t> constant_between(const std::vector<Token>& tokens, size_t first, size_t end,
                                        const std::map<std::string, int64_t>& constants) {
    if (first >= end) return std::nullopt;
    const std::vector<Token> part(tokens.begin() + static_cast<std::ptrdiff_t>(first),
                                  tokens.begin() + static_cast<std::ptrdiff_t>(end));
    try {
        return evaluate_integers(part, {}, [&](const std::string& name) {
            if (!constants.contains(name)) throw_input_error("'{}' is no constant", name);
            return constants.at(name);
        });
    } catch (const InputError&) {
        return std::nullopt;
    }
}

}  // namespace runnel
