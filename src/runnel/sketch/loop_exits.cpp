#include "runnel/sketch/loop_exits.hpp"

#include <algorithm>
#include <span>

#include "runnel/compute/tokens.hpp"

namespace runnel {
namespace {

using Tokens = std::span<const Token>;

/// The parts between the semicolons of the parentheses that `tokens` start with.
std::vector<Tokens> header_parts(Tokens tokens) {
    std::vector<Tokens> parts;
    size_t first = 1;
    int nesting = 0;
    for (size_t at = 0; at < tokens.size(); ++at) {
        nesting += tokens[at].nesting_change();
        if (nesting > 0 && tokens[at] != ";") continue;
        parts.push_back(tokens.subspan(first, at - first));
        if (nesting == 0) return parts;
        first = at + 1;
    }
    return {};
}

/// As in `i < n; ++i`. Such a loop keeps its form, so that it can still be unrolled.
bool counts(Tokens condition, Tokens increment) {
    return condition.size() > 2 && condition[1].is_one_of("< <= >") &&
           std::ranges::count(increment, condition[0].text, &Token::text) > 0;
}

}  // namespace

void add_loop_exits(SourceText& text) {
    const std::vector<Token> tokens = tokenize(text);
    const auto insert_before = [&](const Token& token, const char* code) {
        text[token.line].code.insert(token.column, code);
    };
    // Last first, so that the columns of earlier ones stay right.
    for (size_t at = tokens.size(); at-- > 0;) {
        if (!tokens[at].is_one_of("for while") || token_at(tokens, at + 1) != "(") continue;
        const std::vector<Tokens> parts = header_parts(Tokens(tokens).subspan(at + 1));
        if (parts.size() != 1 && (parts.size() != 3 || counts(parts[1], parts[2]))) continue;
        const Tokens condition = parts[parts.size() / 2];
        const Token& after = tokens[condition.data() - tokens.data() + condition.size()];
        insert_before(after, condition.empty() ? "rn_two == 2" : ") && rn_two == 2");
        if (!condition.empty()) insert_before(condition.front(), "(");
    }
}

}  // namespace runnel
