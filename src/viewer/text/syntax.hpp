#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "viewer/text/text_buffer.hpp"

namespace runnel::viewer {

enum class Language : uint8_t { glsl, toml };

/// By the file's extension. Any other file of a sketch is included as GLSL.
Language language_of(std::string_view path);

/// A piece of a line that is more than white space and punctuation.
struct SyntaxToken {
    enum class Kind : uint8_t { word, number, string, comment, directive, key, table };

    Kind kind = Kind::word;
    /// From the start of the line.
    TextRange range;
};

/// Splits the lines of one buffer into tokens. It remembers what each line starts inside of, so an
/// edit costs only the lines from there to the last one that is asked for.
class Highlighter {
public:
    /// A comment or string that goes on past the end of a line.
    enum class Inside : uint8_t { nothing, comment, double_quotes, single_quotes };

    Highlighter(TextBuffer& buffer, Language language) : buffer_(buffer), language_(language) {}

    Language language() const { return language_; }
    /// The tokens that overlap these bytes of the line.
    std::vector<SyntaxToken> tokens(int line, TextRange bytes);
    /// The kind of the token that holds this byte of the buffer, if one does.
    std::optional<SyntaxToken::Kind> kind_at(size_t at);
    /// Whether this byte is in a comment or string.
    bool is_prose(size_t at);
    /// The partner of the bracket at `at`, if that is a bracket of code and has one nearby.
    std::optional<size_t> matching_bracket(size_t at);

private:
    Inside start_of(int line);
    /// The places of the line's brackets within `near`, but not those of comments and strings.
    std::vector<size_t> brackets_of(int line, TextRange near);

    TextBuffer& buffer_;
    Language language_;
    std::vector<Inside> line_starts_{Inside::nothing};
};

}  // namespace runnel::viewer
