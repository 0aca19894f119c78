#pragma once

#include <map>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// A name, number or operator of GLSL, or a string literal.
struct Token {
    std::string text;
    /// The token's position in the SourceText, from 0.
    size_t line = 0;
    size_t column = 0;
    /// The token is on a preprocessor line.
    bool in_directive = false;

    bool is_name() const;
    bool is_string() const { return text.size() > 1 && text[0] == '"'; }
    /// Whether the token is one of the space-separated `words`.
    bool is_one_of(std::string_view words) const;
    /// 1 for a bracket of any kind that opens, and -1 for one that closes.
    int nesting_change() const;
    bool operator==(std::string_view other) const { return text == other; }
};

std::vector<Token> tokenize(const SourceText& source);
/// The token at this index, or an empty one if the index is out of range.
const Token& token_at(const std::vector<Token>& tokens, size_t at);

/// The indices of the separators directly inside the bracket that opens at `at`, followed by that
/// of the closing bracket. Empty if the bracket is never closed.
std::vector<size_t> separators_in(const std::vector<Token>& tokens, size_t at,
                                  std::string_view separator = ",");

/// The token after the bracket that opens at `at` has closed; `at` itself if that is no bracket.
size_t after_brackets(const std::vector<Token>& tokens, size_t at);
/// The first comma, semicolon or closing bracket from `at` on that is not inside further brackets.
size_t end_of_expression(const std::vector<Token>& tokens, size_t at);
/// The token after the statement that starts at `at`.
size_t after_statement(const std::vector<Token>& tokens, size_t at);
/// Whether `.length()` follows this name, which makes a constant even of a variable.
bool asks_length(const std::vector<Token>& tokens, size_t name);
/// Whether an operator changes the value of this name, past any offsets, indices and members.
bool is_assigned(const std::vector<Token>& tokens, size_t name);
/// Whether the code declares or calls a function that sets an argument.
bool has_output_parameters(const std::vector<Token>& tokens);
/// As `is_assigned`, but it also looks past parentheses, and errs towards true. With `has_outputs`,
/// any argument may be set.
bool may_be_assigned(const std::vector<Token>& tokens, size_t name, bool has_outputs);

/// New text for some tokens, by their index.
using TokenEdits = std::map<size_t, std::string>;
/// Replaces tokens in `source`, which `tokens` were made from. No line is added or removed.
void apply_edits(SourceText& source, const std::vector<Token>& tokens, const TokenEdits& edits);

}  // namespace runnel
