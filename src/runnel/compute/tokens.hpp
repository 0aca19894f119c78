#pragma once

#include "runnel/compute/source_text.hpp"

namespace runnel {

/// A name, a number or an operator of GLSL.
struct Token {
    std::string text;
    /// Its place in the SourceText.
    size_t line = 0;
    size_t column = 0;
    /// It is part of a preprocessor line.
    bool in_directive = false;

    bool is_name() const;
    /// `words` are divided by spaces.
    bool is_one_of(std::string_view words) const;
    /// 1 for a bracket of any kind that opens, and -1 for one that closes.
    int nesting_change() const;
    bool operator==(std::string_view other) const { return text == other; }
};

std::vector<Token> tokenize(const SourceText& source);
/// An empty token before the start and past the end.
const Token& token_at(const std::vector<Token>& tokens, size_t at);

}  // namespace runnel
