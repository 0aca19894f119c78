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
    bool operator==(std::string_view other) const { return text == other; }
};

std::vector<Token> tokenize(const SourceText& source);

}  // namespace runnel
