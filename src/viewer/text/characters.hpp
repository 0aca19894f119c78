#pragma once

#include <string>
#include <string_view>

// Characters and columns of UTF-8 text. A byte that is no part of valid UTF-8 counts as one
// character, so that a file in another encoding can be edited and keeps its bytes.

namespace runnel::viewer {

constexpr int tab_columns = 4;
constexpr char32_t invalid_character = 0xFFFD;

struct Character {
    char32_t code = 0;
    size_t bytes = 1;
};

Character character_at(std::string_view text, size_t at);
/// The start of the character that holds this byte.
size_t character_start(std::string_view text, size_t at);
std::string to_utf8(char32_t code);

constexpr bool is_digit_byte(char byte) {
    return byte >= '0' && byte <= '9';
}

constexpr bool is_blank_byte(char byte) {
    return byte == ' ' || byte == '\t';
}

/// A letter, a digit, an underscore, or part of a character beyond ASCII.
constexpr bool is_word_byte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_digit_byte(byte) ||
           byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

/// The start of the run of word bytes that ends at `at`, and the end of the one that starts there.
size_t word_start(std::string_view text, size_t at);
size_t word_end(std::string_view text, size_t at);
/// The spaces and tabs that the line starts with.
std::string_view indentation_of(std::string_view line);

/// A place in a line. Both count from 0, and a tab takes the columns up to its stop.
struct LinePlace {
    size_t byte = 0;
    int column = 0;
};

/// The place after the character at `place`.
LinePlace next_place(std::string_view line, LinePlace place);
/// The last place that is at or before `column`.
LinePlace place_at_column(std::string_view line, int column);
int column_count(std::string_view line);

}  // namespace runnel::viewer
