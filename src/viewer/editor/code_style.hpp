#pragma once

#include "viewer/text/syntax.hpp"
#include "viewer/text/vocabulary.hpp"
#include "viewer/ui/widgets.hpp"

// How code looks: its colors, and the grid of cells that its characters stand in.

namespace runnel::viewer {

namespace color {

constexpr ImU32 current_line = IM_COL32(255, 255, 255, 12);
constexpr ImU32 line_number = IM_COL32(104, 111, 128, 255);
constexpr ImU32 selection = IM_COL32(42, 88, 130, 255);
constexpr ImU32 idle_selection = IM_COL32(56, 62, 76, 255);
constexpr ImU32 match = IM_COL32(230, 159, 0, 70);
constexpr ImU32 error_line = IM_COL32(255, 80, 70, 30);
constexpr ImU32 code_popup = IM_COL32(35, 38, 48, 255);

}  // namespace color

ImU32 color_of_name(KnownName::Kind kind);
/// The color of a token of this line.
ImU32 color_of_token(const SyntaxToken& token, std::string_view line, Language language,
                     const Vocabulary& vocabulary);

/// The size of one character's cell, in whole units.
ImVec2 code_cell();
/// Draws a character in the cell at `corner`. One that the font lacks is a small frame.
void draw_character(ImVec2 corner, char32_t code, ImU32 color);
/// Draws as much of the text as fits before `right`. Returns the x after it.
float draw_code(ImVec2 corner, std::string_view text, ImU32 color, float right);
void draw_caret(ImVec2 corner);
bool is_within(ImVec2 point, const Box& box);

}  // namespace runnel::viewer
