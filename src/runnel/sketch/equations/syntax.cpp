#include "runnel/sketch/equations/syntax.hpp"

#include <algorithm>

#include "runnel/core/text.hpp"
#include "runnel/glsl/tokens.hpp"

namespace runnel {
namespace {

constexpr size_t max_expression_tokens = 4000;
constexpr int max_bracket_depth = 100;

/// The expression on one line, so that a column finds a place in it.
std::string on_one_line(const WrittenExpression& source) {
    std::string text(trim(source.text));
    std::ranges::replace_if(
        text, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
    return text;
}

/// GLSL's tokens, except that `**` is one and `--` is two.
std::vector<Token> expression_tokens(const std::string& text) {
    std::vector<Token> tokens;
    for (Token& token : tokenize({{text}})) {
        if (token == "*" && !tokens.empty() && tokens.back() == "*" &&
            tokens.back().column + 1 == token.column) {
            tokens.back().text = "**";
        } else if (token.is_one_of("++ --")) {
            tokens.push_back({token.text.substr(1), 0, token.column});
            tokens.push_back({token.text.substr(1), 0, token.column + 1});
        } else {
            tokens.push_back(std::move(token));
        }
    }
    tokens.push_back({"", 0, text.size()});
    return tokens;
}

class SyntaxParser {
public:
    explicit SyntaxParser(const WrittenExpression& source)
        : source_(source), tokens_(expression_tokens(on_one_line(source))) {}

    Syntax whole() {
        if (tokens_.size() > max_expression_tokens) {
            reject_expression(source_, {},
                              format_text("an expression has at most {} names, numbers and signs",
                                          max_expression_tokens));
        }
        Syntax tree = conditional();
        if (!peek().text.empty()) reject_unexpected();
        return tree;
    }

private:
    using Kind = Syntax::Kind;
    using Level = Syntax (SyntaxParser::*)();

    const Token& peek() const { return tokens_[next_]; }
    const Token& take() { return tokens_[next_++]; }

    bool accept(std::string_view text) {
        const bool found = peek() == text;
        next_ += found ? 1 : 0;
        return found;
    }

    [[noreturn]] void reject(std::string_view problem) const {
        reject_expression(source_, peek().column, problem);
    }

    [[noreturn]] void reject_unexpected() const {
        const Token& token = peek();
        if (token.text.empty()) reject("the expression ends too early");
        if (token == "^") reject("write a power as u**2");
        if (token == "=") reject("write only the right-hand side; to compare, use ==");
        if ((token.text[0] & 0x80) != 0)
            reject("write this character in plain ASCII, as in pi, laplace(u) or -");
        if (token.is_name() || token == "(" || parse_number(token.text))
            reject(format_text("an operator such as * is missing before '{}'", token.text));
        reject(format_text("unexpected '{}'", token.text));
    }

    void expect(std::string_view text) {
        if (accept(text)) return;
        if (peek().text.empty()) reject(format_text("a '{}' is missing", text));
        reject_unexpected();
    }

    template <typename... Parts>
    static Syntax operation(const std::string& sign, size_t column, Parts... parts) {
        Syntax tree{Kind::operation, column, sign};
        (tree.parts.push_back(std::move(parts)), ...);
        return tree;
    }

    /// Parses by `level` one level deeper, which bounds the recursion.
    Syntax nested(Level level) {
        if (++depth_ > max_bracket_depth) reject("the expression nests too deeply");
        Syntax tree = (this->*level)();
        --depth_;
        return tree;
    }

    Syntax inner() { return nested(&SyntaxParser::conditional); }

    Syntax conditional() {
        Syntax first = either();
        const size_t column = peek().column;
        if (accept("?")) {
            Syntax yes = inner();
            expect(":");
            return operation("?", column, std::move(first), std::move(yes), inner());
        }
        if (!accept("if")) return first;
        Syntax condition = either();
        expect("else");
        return operation("?", column, std::move(condition), std::move(first), inner());
    }

    /// Operands joined from the left by any of `signs`, which all mean `meaning` if that is given.
    Syntax chain(std::string_view signs, Level operand, const std::string& meaning = "") {
        Syntax tree = (this->*operand)();
        while (!peek().text.empty() && peek().is_one_of(signs)) {
            const Token& sign = take();
            tree = operation(meaning.empty() ? sign.text : meaning, sign.column, std::move(tree),
                             (this->*operand)());
        }
        return tree;
    }

    Syntax either() { return chain("|| | or", &SyntaxParser::both, "||"); }
    Syntax both() { return chain("&& & and", &SyntaxParser::denial, "&&"); }
    Syntax sum() { return chain("+ -", &SyntaxParser::product); }
    Syntax product() { return chain("* / %", &SyntaxParser::signed_power); }

    Syntax denial() {
        const size_t column = peek().column;
        return accept("not") ? operation("!", column, nested(&SyntaxParser::denial)) : comparison();
    }

    /// `a < b < c` is `a < b && b < c`, as in Python. Its parts are a, b, c and the two signs.
    Syntax comparison() {
        const auto compares = [&] {
            return !peek().text.empty() && peek().is_one_of("< <= > >= == !=");
        };
        Syntax left = sum();
        if (!compares()) return left;
        const Token& sign = take();
        Syntax tree = operation(sign.text, sign.column, std::move(left), sum());
        if (!compares()) return tree;
        const Token& second = take();
        Syntax range = operation("between", sign.column, std::move(tree.parts[0]),
                                 std::move(tree.parts[1]), sum());
        for (const Token* each : {&sign, &second})
            range.parts.push_back({Kind::operation, each->column, each->text});
        if (compares()) reject("join further comparisons with &&");
        return range;
    }

    Syntax signed_power() {
        const size_t column = peek().column;
        const Level self = &SyntaxParser::signed_power;
        if (accept("+")) return nested(self);
        if (accept("-")) return operation("-", column, nested(self));
        if (accept("!") || accept("~")) return operation("!", column, nested(self));
        Syntax base = selection();
        const size_t sign = peek().column;
        return accept("**") ? operation("**", sign, std::move(base), nested(self))
                            : std::move(base);
    }

    Syntax selection() {
        Syntax tree = atom();
        while (peek() == "." || peek() == "[") {
            const Token& sign = take();
            if (sign == "[") {
                tree = operation("", sign.column, std::move(tree), inner());
                tree.kind = Kind::index;
                expect("]");
                continue;
            }
            if (!peek().is_name()) reject("a component's name is missing after the '.'");
            if (tokens_[next_ + 1] == "(") {
                reject(
                    format_text("an equation has no '.{}()'. Write a function as sin(u), and a "
                                "neighbour as u(1, 0)",
                                peek().text));
            }
            const Token& member = take();
            tree = operation(member.text, member.column, std::move(tree));
            tree.kind = Kind::member;
        }
        return tree;
    }

    std::vector<Syntax> items_until(std::string_view closing) {
        std::vector<Syntax> items;
        while (!accept(closing)) {
            items.push_back(inner());
            if (accept(",")) continue;
            expect(closing);
            break;
        }
        return items;
    }

    Syntax atom() {
        const size_t column = peek().column;
        if (accept("[")) return {Kind::list, column, "", items_until("]")};
        if (accept("(")) {
            Syntax tree = inner();
            if (peek() == ",") reject("write a vector as [a, b] or vec2(a, b)");
            expect(")");
            return tree;
        }
        if (!peek().is_name()) return number();
        const std::string& name = take().text;
        if (accept("(")) return {Kind::call, column, name, items_until(")")};
        return {Kind::name, column, name};
    }

    Syntax number() {
        const std::string text = lower_case(peek().text);
        const size_t end = std::min(text.find_first_not_of("0123456789.e+-"), text.size());
        const std::optional<double> value = parse_number(text.substr(0, end));
        if (!value) reject_unexpected();
        const std::string suffix = text.substr(end);
        if (!suffix.empty() && !listed("j f lf", suffix)) {
            reject(format_text("write a product with *, as in {}*{}", text.substr(0, end),
                               peek().text.substr(end)));
        }
        return {suffix == "j" ? Kind::imaginary : Kind::number, take().column, "", {}, *value};
    }

    const WrittenExpression& source_;
    std::vector<Token> tokens_;
    size_t next_ = 0;
    int depth_ = 0;
};

}  // namespace

Syntax parse_expression(const WrittenExpression& source) {
    return SyntaxParser(source).whole();
}

void reject_expression(const WrittenExpression& source, std::optional<size_t> column,
                       std::string_view problem) {
    const std::string message = error_at({"", source.origin, on_one_line(source)}, problem);
    throw InputError(column ? format_text("{}\n    {}^", message, std::string(*column, ' '))
                            : message);
}

}  // namespace runnel
