#pragma once

#include "viewer/text/syntax.hpp"
#include "viewer/text/text_buffer.hpp"

// What the editor's keys do to a text. Each edit is one step of its history, or part of one.

namespace runnel::viewer {

/// The word, run of blanks or single sign at a place, as a double click selects it.
TextRange word_around(const TextBuffer& buffer, size_t at);
/// The whole lines that the selection touches, with the last one's line end.
TextRange selected_lines(const TextBuffer& buffer);
/// The place of the line's first character that is not blank.
size_t code_start_of(const TextBuffer& buffer, int line);

/// Carries out a key that moves the cursor, named as in "ctrl+left". Returns false for any other.
bool move_by_key(TextBuffer& buffer, std::string_view key, bool extends);
/// The same for Backspace and Delete, alone or with Ctrl.
bool erase_by_key(TextBuffer& buffer, std::string_view key);

/// Types a character. A closing brace that starts a line lines up with its partner's line.
void type_character(TextBuffer& buffer, Highlighter& syntax, char32_t character);
/// Starts a new line, indented as the code before it asks.
void break_line(TextBuffer& buffer, Highlighter& syntax);
/// Indents the selected lines, or with no selection types up to the next tab stop.
void indent(TextBuffer& buffer);
void outdent(TextBuffer& buffer);
/// Comments out the selected lines, unless all are comments, which it then uncovers.
void toggle_comment(TextBuffer& buffer, Language language);
void duplicate_lines(TextBuffer& buffer);
/// Swaps the selected lines with the one above or below.
void move_lines(TextBuffer& buffer, bool down);

}  // namespace runnel::viewer
