#include "viewer/text/characters.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace runnel::viewer {
namespace {

constexpr bool is_continuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The first code that takes 2, 3 and 4 bytes, by that count.
constexpr std::array<char32_t, 5> first_code{0, 0, 0x80, 0x800, 0x10000};

}  // namespace

Character character_at(std::string_view text, size_t at) {
    const auto lead = static_cast<unsigned char>(text[at]);
    if (lead < 0x80) return {lead, 1};
    const size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || at + bytes > text.size()) return {invalid_character, 1};
    char32_t code = lead & (0x7FU >> bytes);
    for (const char byte : text.substr(at + 1, bytes - 1)) {
        if (!is_continuation(byte)) return {invalid_character, 1};
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    return code < first_code.at(bytes) ? Character{invalid_character, 1} : Character{code, bytes};
}

size_t character_start(std::string_view text, size_t at) {
    if (at >= text.size()) return text.size();
    size_t lead = at;
    while (lead > 0 && at - lead < 3 && is_continuation(text[lead])) --lead;
    return lead + character_at(text, lead).bytes > at ? lead : at;
}

std::string to_utf8(char32_t code) {
    if (code < first_code[2]) return {static_cast<char>(code)};
    const size_t bytes = code < first_code[3] ? 2 : code < first_code[4] ? 3 : 4;
    std::string text(bytes, '\0');
    for (size_t at = bytes - 1; at > 0; --at, code >>= 6U) {
        text[at] = static_cast<char>(0x80U | (code & 0x3FU));
    }
    text[0] = static_cast<char>(0xFF00U >> bytes | code);
    return text;
}

size_t word_start(std::string_view text, size_t at) {
    while (at > 0 && is_word_byte(text[at - 1])) --at;
    return at;
}

size_t word_end(std::string_view text, size_t at) {
    while (at < text.size() && is_word_byte(text[at])) ++at;
    return at;
}

std::string_view indentation_of(std::string_view line) {
    return line.substr(0, line.find_first_not_of(" \t"));
}

LinePlace next_place(std::string_view line, LinePlace place) {
    const Character character = character_at(line, place.byte);
    const int columns = character.code == '\t' ? tab_columns - place.column % tab_columns : 1;
    return {place.byte + character.bytes, place.column + columns};
}

LinePlace place_at_column(std::string_view line, int column) {
    LinePlace place;
    const char* const bytes = line.data();
    const size_t size = line.size();
    while (place.byte < size && place.column < column) {
        // A line may have a million characters, nearly all of them plain ASCII.
        if (static_cast<signed char>(bytes[place.byte]) >= ' ') {
            ++place.byte;
            ++place.column;
            continue;
        }
        const LinePlace next = next_place(line, place);
        if (next.column > column) break;
        place = next;
    }
    return place;
}

int column_count(std::string_view line) {
    return place_at_column(line, std::numeric_limits<int>::max()).column;
}

}  // namespace runnel::viewer
