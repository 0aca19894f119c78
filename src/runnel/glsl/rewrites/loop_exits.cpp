#include "runnel/glsl/rewrites/loop_exits.hpp"

#include <algorithm>
#include <span>

#include "runnel/glsl/tokens.hpp"

namespace runnel {
namespace {

using Tokens = std::span<const Token>;

/// Whether a loop counts, as in `i < n; ++i`. Such a loop is left alone, so that it can be
/// unrolled.
bool is_counting_loop(Tokens condition, Tokens increment) {
    return condition.size() > 2 && condition[1].is_one_of("< <= >") &&
           std::ranges::count(increment, condition[0].text, &Token::text) > 0;
}

/// The same, and by a step that is a literal, so that no value can keep it from its end.
bool is_sure_to_end(Tokens condition, Tokens increment) {
    return is_counting_loop(condition, increment) &&
           std::ranges::count_if(increment, &Token::is_name) == 1 &&
           std::ranges::none_of(
               increment, [](const Token& token) { return token.is_one_of("*= /= <<= >>="); });
}

void add_to_conditions(SourceText& text, const std::string& more,
                       bool (*is_spared)(Tokens, Tokens)) {
    const std::vector<Token> tokens = tokenize(text);
    TokenEdits edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens[at].is_one_of("for while") || token_at(tokens, at + 1) != "(") continue;
        std::vector<size_t> marks = separators_in(tokens, at + 1, ";");
        if (marks.size() != 1 && marks.size() != 3) continue;
        marks.insert(marks.begin(), at + 1);
        const auto part = [&](size_t index) {
            return Tokens(tokens).subspan(marks[index] + 1, marks[index + 1] - marks[index] - 1);
        };
        const size_t condition = marks.size() == 2 ? 0 : 1;
        const bool declares = part(condition).size() > 1 && part(condition)[0] == "bool" &&
                              part(condition)[1].is_name();
        if (declares || (condition == 1 && is_spared(part(1), part(2)))) continue;
        const size_t before = marks[condition];
        const size_t after = marks[condition + 1];
        edits[before] = tokens[before].text + (part(condition).empty() ? "(true" : "(");
        edits[after] = ") && " + more + tokens[after].text;
    }
    apply_edits(text, tokens, edits);
}

}  // namespace

void add_loop_exits(SourceText& text) {
    add_to_conditions(text, "rn_two == 2", is_counting_loop);
}

void add_exits_for_misses(SourceText& text) {
    add_to_conditions(text, "rn_may_go_on()", is_sure_to_end);
}

}  // namespace runnel
