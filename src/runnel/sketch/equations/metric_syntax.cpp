#include "runnel/sketch/equations/metric_syntax.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/equations/operators.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

/// What a pass can call besides GLSL's own functions.
constexpr std::string_view functions_of_passes =
    "arg complex conj dcomplex double dvec2 dvec3 dvec4 erf float imag int real vec2 vec3 vec4";

bool is_equation_token(const std::vector<Token>& tokens, size_t at, const Sketch& sketch) {
    const Token& token = tokens[at];
    const std::string& word = token.text;
    const Token& next = token_at(tokens, at + 1);
    if (word == "*") return next == "*";
    if (!token.is_name())
        return word.ends_with('j') && parse_number(word.substr(0, word.size() - 1));
    if (listed("and or if", word)) return !has_name(sketch, word);
    if (next != "(") return word == "not";
    const bool is_known_to_glsl = is_glsl_function(word) || listed(functions_of_passes, word) ||
                                  find_named(sketch.fields, word) != nullptr;
    return !is_known_to_glsl && (is_differential(word) || is_pointwise_function(word));
}

bool is_condition(const Syntax& tree) {
    return tree.kind == Syntax::Kind::operation && listed("< <= > >= == != && || !", tree.text);
}

/// Whether GLSL's words are put together as only an equation may, as in `0 < u < 1` or `(u > 0) *
/// u`.
bool has_equation_form(const Syntax& tree) {
    if (tree.kind == Syntax::Kind::list) return true;
    if (tree.kind == Syntax::Kind::call && listed("min max", tree.text) && tree.parts.size() > 2)
        return true;
    if (tree.kind == Syntax::Kind::operation && !tree.parts.empty()) {
        if (tree.text == "between")
            return !listed("== !=", tree.parts[3].text) && !listed("== !=", tree.parts[4].text);
        if (listed("+ - * /", tree.text) && std::ranges::any_of(tree.parts, is_condition))
            return true;
    }
    return std::ranges::any_of(tree.parts, has_equation_form);
}

}  // namespace

MetricSyntax syntax_of(const MetricSpec& metric, const EquationSystem& system) {
    const std::vector<Token> tokens = tokenize({{metric.expression}});
    MetricSyntax syntax = MetricSyntax::glsl;
    bool has_bit_operators = false;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (token_at(tokens, at - 1) == ".") continue;
        if (is_equation_token(tokens, at, system.sketch())) return MetricSyntax::equation;
        has_bit_operators |= tokens[at].is_one_of("& | ~");
        const EquationSpec* equation = find_named(system.equations(), tokens[at].text);
        if (equation != nullptr && equation->value) syntax = MetricSyntax::names_value;
    }
    // An equation would take those for logical ones.
    if (has_bit_operators) return MetricSyntax::glsl;
    try {
        const Syntax tree = parse_expression({metric.expression, metric.origin});
        return has_equation_form(tree) ? MetricSyntax::equation : syntax;
    } catch (const InputError&) {
        return MetricSyntax::glsl;
    }
}

}  // namespace runnel
