#include "viewer/text/editing.hpp"

#include <functional>

#include "viewer/text/characters.hpp"

namespace runnel::viewer {
namespace {

/// How many lines are looked at to learn how a file is indented.
constexpr int indent_sample_lines = 1000;

enum class ByteClass : uint8_t { blank, line_end, word, sign };

ByteClass class_of(char byte) {
    if (byte == '\n' || byte == '\r') return ByteClass::line_end;
    if (is_blank_byte(byte)) return ByteClass::blank;
    return is_word_byte(byte) ? ByteClass::word : ByteClass::sign;
}

size_t run_start(std::string_view text, size_t at, ByteClass kind) {
    while (at > 0 && class_of(text[at - 1]) == kind) --at;
    return at;
}

size_t run_end(std::string_view text, size_t at, ByteClass kind) {
    while (at < text.size() && class_of(text[at]) == kind) ++at;
    return at;
}

size_t word_before(const TextBuffer& buffer, size_t from) {
    const std::string& text = buffer.text();
    const size_t at = run_start(text, from, ByteClass::blank);
    if (at > 0 && class_of(text[at - 1]) != ByteClass::line_end) {
        return run_start(text, at, class_of(text[at - 1]));
    }
    return at == from ? buffer.before(at) : at;
}

size_t word_after(const TextBuffer& buffer, size_t from) {
    const std::string& text = buffer.text();
    const size_t at = run_end(text, from, ByteClass::blank);
    if (at < text.size() && class_of(text[at]) != ByteClass::line_end) {
        return run_end(text, at, class_of(text[at]));
    }
    return at == from ? buffer.after(at) : at;
}

/// One level of indentation, as the file's first indented line has it.
std::string indent_unit(const TextBuffer& buffer) {
    for (int line = 0; line < std::min(buffer.line_count(), indent_sample_lines); ++line) {
        const std::string_view text = buffer.line_text(line);
        const std::string_view blanks = indentation_of(text);
        if (blanks.size() == text.size()) continue;
        if (blanks == "\t" || blanks == "  " || blanks == "    ") return std::string(blanks);
    }
    return "    ";
}

/// How many of these blanks go, to take them back by one level.
size_t outdent_bytes(std::string_view blanks, std::string_view unit) {
    if (blanks.empty() || blanks.back() == '\t') return std::min<size_t>(blanks.size(), 1);
    const size_t spaces = blanks.size() - (blanks.find_last_of('\t') + 1);
    return (spaces - 1) % (unit == "\t" ? tab_columns : unit.size()) + 1;
}

/// A change within one line, counted from its start.
struct LineChange {
    size_t at = 0;
    size_t removed = 0;
    std::string_view inserted;
};

std::pair<int, int> first_and_last_line(const TextBuffer& buffer) {
    const TextRange range = buffer.selection().range();
    // A selection that ends at the start of a line does not take that line.
    return {buffer.line_of(range.begin), buffer.line_of(range.end - (range.size() > 0 ? 1 : 0))};
}

/// Changes each selected line in one step, and keeps the selection on the same code.
void change_lines(TextBuffer& buffer, const std::function<LineChange(std::string_view)>& change) {
    const auto [first, last] = first_and_last_line(buffer);
    const Selection old = buffer.selection();
    Selection moved = old;
    std::string text;
    for (int line = first; line <= last; ++line) {
        const size_t start = buffer.line_start(line);
        const LineChange made = change(buffer.line_text(line));
        const size_t at = start + made.at;
        text += buffer.text({start, at});
        text += made.inserted;
        text += buffer.text({at + made.removed, buffer.line_start(line + 1)});
        const auto follow = [&](size_t was, size_t& is) {
            if (was < at || (was == start && !old.empty())) return;
            is += made.inserted.size() - std::min(made.removed, was - at);
        };
        follow(old.anchor, moved.anchor);
        follow(old.cursor, moved.cursor);
    }
    buffer.replace(selected_lines(buffer), text, TextBuffer::Edit::single, moved);
}

bool is_blank_line(std::string_view line) {
    return indentation_of(line).size() == line.size();
}

}  // namespace

TextRange word_around(const TextBuffer& buffer, size_t at) {
    const std::string& text = buffer.text();
    const TextRange word{word_start(text, at), word_end(text, at)};
    if (word.size() > 0 || at == text.size() || class_of(text[at]) == ByteClass::line_end) {
        return word;
    }
    if (!is_blank_byte(text[at])) return {at, at + 1};
    return {run_start(text, at, ByteClass::blank), run_end(text, at, ByteClass::blank)};
}

TextRange selected_lines(const TextBuffer& buffer) {
    const auto [first, last] = first_and_last_line(buffer);
    return {buffer.line_start(first), buffer.line_start(last + 1)};
}

size_t code_start_of(const TextBuffer& buffer, int line) {
    return buffer.line_start(line) + indentation_of(buffer.line_text(line)).size();
}

bool move_by_key(TextBuffer& buffer, std::string_view key, bool extends) {
    const size_t at = buffer.cursor();
    const int line = buffer.line_of(at);
    const bool collapses = !extends && !buffer.selection().empty();
    if (key == "up" || key == "down") {
        buffer.move_by_lines(key == "up" ? -1 : 1, extends);
    } else if (key == "left") {
        buffer.move_to(collapses ? buffer.selection().range().begin : buffer.before(at), extends);
    } else if (key == "right") {
        buffer.move_to(collapses ? buffer.selection().range().end : buffer.after(at), extends);
    } else if (key == "ctrl+left" || key == "ctrl+right") {
        buffer.move_to((key == "ctrl+left" ? word_before : word_after)(buffer, at), extends);
    } else if (key == "home") {
        const size_t code = code_start_of(buffer, line);
        buffer.move_to(at == code ? buffer.line_start(line) : code, extends);
    } else if (key == "end") {
        buffer.move_to(buffer.line_range(line).end, extends);
    } else if (key == "ctrl+home" || key == "ctrl+end") {
        buffer.move_to(key == "ctrl+home" ? 0 : buffer.text().size(), extends);
    } else if (key == "ctrl+a") {
        buffer.select({0, buffer.text().size()});
    } else {
        return false;
    }
    return true;
}

bool erase_by_key(TextBuffer& buffer, std::string_view key) {
    const size_t at = buffer.cursor();
    TextRange range{at, at};
    if (key == "backspace") {
        const std::string_view lead = buffer.text({buffer.line_start(buffer.line_of(at)), at});
        range.begin = !lead.empty() && is_blank_line(lead)
                          ? at - outdent_bytes(lead, indent_unit(buffer))
                          : buffer.before(at);
    } else if (key == "delete") {
        range.end = buffer.after(at);
    } else if (key == "ctrl+backspace") {
        range.begin = word_before(buffer, at);
    } else if (key == "ctrl+delete") {
        range.end = word_after(buffer, at);
    } else {
        return false;
    }
    if (buffer.selection().empty()) {
        buffer.replace(range, "", TextBuffer::Edit::erasing);
    } else {
        buffer.replace(buffer.selection().range(), "");
    }
    return true;
}

void type_character(TextBuffer& buffer, Highlighter& syntax, char32_t character) {
    buffer.replace(buffer.selection().range(), to_utf8(character), TextBuffer::Edit::typing);
    if (character != '}') return;
    const size_t brace = buffer.cursor() - 1;
    const int line = buffer.line_of(brace);
    if (brace != code_start_of(buffer, line)) return;
    if (const std::optional<size_t> partner = syntax.matching_bracket(brace)) {
        const std::string blanks(indentation_of(buffer.line_text(buffer.line_of(*partner))));
        buffer.replace({buffer.line_start(line), brace + 1}, blanks + "}");
    }
}

void break_line(TextBuffer& buffer, Highlighter& syntax) {
    const std::string& text = buffer.text();
    TextRange range = buffer.selection().range();
    const size_t start = buffer.line_start(buffer.line_of(range.begin));
    const std::string new_line =
        "\n" + std::string(indentation_of(buffer.text({start, range.begin})));
    const size_t code_end = run_start(text, range.begin, ByteClass::blank);
    // Blanks are left neither on an empty line, nor before the code that moves down.
    if (code_end == start) {
        range.begin = start;
    } else {
        range.end = run_end(text, range.end, ByteClass::blank);
    }
    const size_t bracket =
        code_end > start ? std::string_view("{([").find(text[code_end - 1]) : std::string::npos;
    if (bracket == std::string::npos || syntax.is_prose(code_end - 1)) {
        return buffer.replace(range, new_line);
    }
    const std::string inner = new_line + indent_unit(buffer);
    const bool closes = range.end < text.size() && text[range.end] == "})]"[bracket];
    const size_t cursor = range.begin + inner.size();
    buffer.replace(range, closes ? inner + new_line : inner, TextBuffer::Edit::single,
                   Selection{cursor, cursor});
}

void indent(TextBuffer& buffer) {
    const std::string unit = indent_unit(buffer);
    if (buffer.selection().empty()) {
        const size_t past_stop = buffer.column_of(buffer.cursor()) % unit.size();
        return buffer.replace(buffer.selection().range(), unit.substr(past_stop),
                              TextBuffer::Edit::typing);
    }
    change_lines(buffer, [&](std::string_view line) {
        return line.empty() ? LineChange{} : LineChange{0, 0, unit};
    });
}

void outdent(TextBuffer& buffer) {
    const std::string unit = indent_unit(buffer);
    change_lines(buffer, [&](std::string_view line) {
        const std::string_view blanks = indentation_of(line);
        const size_t removed = outdent_bytes(blanks, unit);
        return LineChange{blanks.size() - removed, removed, ""};
    });
}

void toggle_comment(TextBuffer& buffer, Language language) {
    const std::string_view opener = language == Language::toml ? "# " : "// ";
    const std::string_view sign = opener.substr(0, opener.size() - 1);
    const auto [first, last] = first_and_last_line(buffer);
    size_t margin = std::string::npos;
    bool all_commented = true;
    for (int line = first; line <= last; ++line) {
        const std::string_view text = buffer.line_text(line);
        if (is_blank_line(text)) continue;
        margin = std::min(margin, indentation_of(text).size());
        all_commented &= text.substr(indentation_of(text).size()).starts_with(sign);
    }
    change_lines(buffer, [&](std::string_view line) -> LineChange {
        const size_t code = indentation_of(line).size();
        if (margin == std::string::npos) return {code, 0, opener};
        if (code == line.size()) return {};
        if (!all_commented) return {margin, 0, opener};
        return {code, line.substr(code).starts_with(opener) ? opener.size() : sign.size(), ""};
    });
}

void duplicate_lines(TextBuffer& buffer) {
    const TextRange lines = selected_lines(buffer);
    std::string copy(buffer.text(lines));
    if (!copy.ends_with('\n')) copy += '\n';
    const Selection old = buffer.selection();
    buffer.replace({lines.begin, lines.begin}, copy, TextBuffer::Edit::single,
                   Selection{old.anchor + copy.size(), old.cursor + copy.size()});
}

void move_lines(TextBuffer& buffer, bool down) {
    const auto [first, last] = first_and_last_line(buffer);
    if (down ? last + 1 >= buffer.line_count() : first == 0) return;
    const TextRange moved{buffer.line_start(first), buffer.line_range(last).end};
    const TextRange other = buffer.line_range(down ? last + 1 : first - 1);
    const TextRange upper = down ? moved : other;
    const TextRange lower = down ? other : moved;
    std::string text(buffer.text(lower));
    text += buffer.text({upper.end, lower.begin});
    text += buffer.text(upper);
    const size_t shift = down ? other.end - moved.end : other.begin - moved.begin;
    const Selection old = buffer.selection();
    buffer.replace({upper.begin, lower.end}, text, TextBuffer::Edit::single,
                   Selection{old.anchor + shift, old.cursor + shift});
}

}  // namespace runnel::viewer
