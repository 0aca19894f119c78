#pragma once

#include <map>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// A name, number or operator of GLSL, or a string literal.
struct Token {
    std::string text;
    /// Its place in the SourceText.
    size_t line = 0;
    size_t column = 0;
    /// It is part of a preprocessor line.
    bool in_directive = false;

    bool is_name() const;
    bool is_string() const { return text.size() > 1 && text[0] == '"'; }
    /// `words` are divided by spaces.
    bool is_one_of(std::string_view words) const;
    /// 1 for a bracket of any kind that opens, and -1 for one that closes.
    int nesting_change() const;
    bool operator==(std::string_view other) const { return text == other; }
};

std::vector<Token> tokenize(const SourceText& source);
/// An empty token before the start and past the end.
const Token& token_at(const std::vector<Token>& tokens, size_t at);

/// The commas or semicolons directly inside the bracket that opens at `at`, and then the bracket
/// that closes it. Nothing if none does.
std::vector<size_t> separators_in(const std::vector<Token>& tokens, size_t at,
                                  std::string_view separator = ",");

/// New text for some tokens, by their index.
using TokenEdits = std::map<size_t, std::string>;
/// `tokens` are those of `source`, whose lines all stay where they are.
void apply_edits(SourceText& source, const std::vector<Token>& tokens, const TokenEdits& edits);

}  // namespace runnel
