#include "runnel/sketch/model/formula.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/model/formula_advice.hpp"

namespace runnel {
namespace {

using Node = std::function<double(const Formula::Lookup&)>;
using Unary = double (*)(double);
using Binary = double (*)(double, double);

constexpr size_t max_tokens = 500;
/// Operators that bind no tighter than this give true or false.
constexpr int comparison = 3;

struct Operator {
    int precedence;
    Binary apply;
};

double truth(bool condition) {
    return condition ? 1 : 0;
}

const std::map<std::string, Operator> operators{
    {"||", {1, [](double a, double b) { return truth(a != 0 || b != 0); }}},
    {"&&", {2, [](double a, double b) { return truth(a != 0 && b != 0); }}},
    {"<", {comparison, [](double a, double b) { return truth(a < b); }}},
    {"<=", {comparison, [](double a, double b) { return truth(a <= b); }}},
    {">", {comparison, [](double a, double b) { return truth(a > b); }}},
    {">=", {comparison, [](double a, double b) { return truth(a >= b); }}},
    {"==", {comparison, [](double a, double b) { return truth(a == b); }}},
    {"!=", {comparison, [](double a, double b) { return truth(a != b); }}},
    {"+", {4, [](double a, double b) { return a + b; }}},
    {"-", {4, [](double a, double b) { return a - b; }}},
    {"*", {5, [](double a, double b) { return a * b; }}},
    {"/", {5, [](double a, double b) { return a / b; }}},
    {"%", {5, [](double a, double b) { return a - b * std::floor(a / b); }}},
};

const std::map<std::string, Unary> unary_functions{
    {"abs", [](double x) { return std::abs(x); }},
    {"acos", [](double x) { return std::acos(x); }},
    {"acosh", [](double x) { return std::acosh(x); }},
    {"asin", [](double x) { return std::asin(x); }},
    {"asinh", [](double x) { return std::asinh(x); }},
    {"atan", [](double x) { return std::atan(x); }},
    {"atanh", [](double x) { return std::atanh(x); }},
    {"ceil", [](double x) { return std::ceil(x); }},
    {"cos", [](double x) { return std::cos(x); }},
    {"cosh", [](double x) { return std::cosh(x); }},
    {"erf", [](double x) { return std::erf(x); }},
    {"exp", [](double x) { return std::exp(x); }},
    {"exp2", [](double x) { return std::exp2(x); }},
    {"floor", [](double x) { return std::floor(x); }},
    {"log", [](double x) { return std::log(x); }},
    {"log10", [](double x) { return std::log10(x); }},
    {"log2", [](double x) { return std::log2(x); }},
    {"round", [](double x) { return std::round(x); }},
    {"sign", [](double x) { return std::isnan(x) ? x : truth(x > 0) - truth(x < 0); }},
    {"sin", [](double x) { return std::sin(x); }},
    {"sinh", [](double x) { return std::sinh(x); }},
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"tan", [](double x) { return std::tan(x); }},
    {"tanh", [](double x) { return std::tanh(x); }},
    {"trunc", [](double x) { return std::trunc(x); }},
};

const std::map<std::string, Binary> binary_functions{
    {"atan2", [](double y, double x) { return std::atan2(y, x); }},
    {"hypot", [](double a, double b) { return std::sqrt(a * a + b * b); }},
    {"max", [](double a, double b) { return std::isnan(b) ? b : std::max(a, b); }},
    {"min", [](double a, double b) { return std::isnan(b) ? b : std::min(a, b); }},
    {"pow", [](double a, double b) { return std::pow(a, b); }},
};

/// Python's and NumPy's words for the operators and functions above.
const std::map<std::string, std::string> formula_synonyms{
    {"and", "&&"},        {"or", "||"},         {"arccos", "acos"},
    {"arccosh", "acosh"}, {"arcsin", "asin"},   {"arcsinh", "asinh"},
    {"arctan", "atan"},   {"arctan2", "atan2"}, {"arctanh", "atanh"}};

std::string usual_spelling(const std::string& word) {
    const auto found = formula_synonyms.find(word);
    return found != formula_synonyms.end() ? found->second : word;
}

const std::map<std::string, double> formula_constants{
    {"pi", std::numbers::pi}, {"true", 1}, {"false", 0}};

Node constant_node(double value) {
    return [value](const Formula::Lookup&) { return value; };
}

Node node_of(Unary function, Node x) {
    return [function, x = std::move(x)](const auto& lookup) { return function(x(lookup)); };
}

Node node_of(Binary function, Node a, Node b) {
    return [function, a = std::move(a), b = std::move(b)](const auto& lookup) {
        return function(a(lookup), b(lookup));
    };
}

}  // namespace

class Formula::Parser {
public:
    explicit Parser(Formula& formula)
        : formula_(formula), tokens_(tokenize({{replace_all(formula.text_, "\n", " ")}})) {
        if (tokens_.size() > max_tokens)
            reject(format_text("it is too long, at more than {} tokens", max_tokens));
        tokens_.emplace_back();
    }

    Node whole() {
        Node node = binary(1);
        if (peek() == "=") reject("compare with ==");
        if (peek() == "^") reject("write a power as pow(x, y) or x**y");
        if (!peek().empty()) reject(format_text("unexpected '{}'", peek()));
        return node;
    }

private:
    [[noreturn]] void reject(std::string_view problem) const {
        throw_input_error("cannot read '{}': {}", formula_.text_, problem);
    }

    const std::string& peek() const { return tokens_[next_].text; }

    bool accept(std::string_view text) {
        const bool found = peek() == text;
        next_ += found ? 1 : 0;
        return found;
    }

    void expect(std::string_view text) {
        if (!accept(text)) reject(format_text("a '{}' is missing", text));
    }

    Node binary(int weakest) {
        Node left = operand();
        for (int last = 0;;) {
            const auto found = operators.find(usual_spelling(peek()));
            if (found == operators.end() || found->second.precedence < weakest) return left;
            const auto [precedence, function] = found->second;
            if (precedence == comparison && last == comparison) reject("join comparisons with &&");
            ++next_;
            left = node_of(function, std::move(left), binary(precedence + 1));
            formula_.terms_.push_back({found->first, 2});
            formula_.is_condition_ = precedence <= comparison;
            last = precedence;
        }
    }

    Node operand() {
        if (accept("+")) return operand();
        if (accept("-")) {
            Node negated = node_of([](double x) { return -x; }, operand());
            formula_.terms_.push_back({"-", 1});
            return negated;
        }
        // As in Python, `not` takes a whole comparison.
        if (const bool is_word = accept("not"); is_word || accept("!")) {
            Node negated = node_of([](double x) { return truth(x == 0); },
                                   is_word ? binary(comparison) : operand());
            formula_.terms_.push_back({"!", 1});
            formula_.is_condition_ = true;
            return negated;
        }
        Node base = primary();
        if (peek() != "*" || tokens_[next_ + 1] != "*") return base;
        next_ += 2;
        Node power = node_of(binary_functions.at("pow"), std::move(base), operand());
        formula_.terms_.push_back({"pow", 2});
        formula_.is_condition_ = false;
        return power;
    }

    Node primary() {
        if (accept("(")) {
            Node inner = binary(1);
            expect(")");
            return inner;
        }
        if (peek().empty()) reject("it ends too early");
        const Token& token = tokens_[next_++];
        if (!token.is_name()) {
            if (const auto number = parse_number(token.text)) return constant(*number);
            reject(format_text("unexpected '{}'", token.text));
        }
        if (accept("(")) return call(usual_spelling(token.text));
        if (formula_constants.contains(token.text))
            return constant(formula_constants.at(token.text));
        // A component of a vector, such as wind.x, is a name of its own.
        std::string name = token.text;
        if (accept(".")) {
            if (!tokens_[next_].is_name()) reject("a component's name is missing after the '.'");
            name += "." + tokens_[next_++].text;
        }
        formula_.names_.insert(name);
        formula_.terms_.push_back({name});
        return [name](const Lookup& lookup) { return lookup(name); };
    }

    Node constant(double value) {
        formula_.terms_.push_back({.number = value});
        return constant_node(value);
    }

    Node call(std::string name) {
        Node result = binary(1);
        if (is_reduction(name) && peek() == ")") reject(reduction_advice(name));
        if (name == "atan" && peek() == ",") name = "atan2";
        if (unary_functions.contains(name)) {
            result = node_of(unary_functions.at(name), std::move(result));
        } else if (binary_functions.contains(name)) {
            expect(",");
            result = node_of(binary_functions.at(name), std::move(result), binary(1));
        } else {
            reject(format_text("there is no function '{}'", name));
        }
        expect(")");
        formula_.terms_.push_back({name, unary_functions.contains(name) ? 1 : 2});
        return result;
    }

    Formula& formula_;
    std::vector<Token> tokens_;
    size_t next_ = 0;
};

Formula::Formula(double constant)
    : text_(format_text("{}", constant)),
      evaluate_(constant_node(constant)),
      terms_{{.number = constant}} {}

Formula::Formula(std::string text, std::set<std::string> names,
                 std::function<double(const Lookup&)> evaluate)
    : text_(std::move(text)), names_(std::move(names)), evaluate_(std::move(evaluate)) {}

Formula Formula::parse(const std::string& text) {
    Formula formula;
    formula.text_ = trim(text);
    formula.terms_.clear();
    formula.evaluate_ = Parser(formula).whole();
    return formula;
}

std::optional<std::string> Formula::lone_name() const {
    return names_.contains(text_) ? std::optional(text_) : std::nullopt;
}

}  // namespace runnel
