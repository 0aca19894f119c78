// What a CodeView draws. The work is bounded by the lines and columns that are in view.
#include <cmath>

#include "viewer/editor/code_view.hpp"
#include "viewer/text/characters.hpp"

namespace runnel::viewer {

struct CodeView::ShownLine {
    int number = 0;
    /// Where the line starts in the buffer.
    size_t start = 0;
    std::string_view text;
    LinePlace first;
    LinePlace last;

    /// The column of a place in the buffer, or the nearest one in view.
    int column_of(size_t at) const {
        LinePlace place = first;
        while (start + place.byte < at && place.byte < last.byte) place = next_place(text, place);
        return place.column;
    }
};

void CodeView::paint_backgrounds(const CodeText& code, const ShownLine& line,
                                 const CodeDecorations& decorations) const {
    const TextRange shown{line.start + line.first.byte, line.start + line.last.byte};
    const auto fill = [&](TextRange range, ImU32 color) {
        if (range.size() == 0 || range.end <= shown.begin || range.begin > shown.end) return;
        const int line_end = range.end > shown.end ? 1 : 0;
        ImGui::GetWindowDrawList()->AddRectFilled(
            corner_of(code, line.number, line.column_of(range.begin)),
            corner_of(code, line.number + 1, line.column_of(range.end) + line_end), color);
    };
    const std::vector<TextRange>& matches = decorations.matches;
    for (auto match = std::ranges::upper_bound(matches, shown.begin, {}, &TextRange::end);
         match != matches.end() && match->begin < shown.end; ++match) {
        fill(*match, color::match);
    }
    fill(code.buffer.selection().range(),
         decorations.is_active ? color::selection : color::idle_selection);
}

void CodeView::paint_errors(const CodeText& code, const ShownLine& line,
                            const std::vector<ErrorMark>& errors, bool hovered) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float top = corner_of(code, line.number, 0).y;
    const float step = scaled(2);
    std::string messages;
    for (const ErrorMark& error : errors) {
        if (error.line != line.number) continue;
        messages += (messages.empty() ? "" : "\n") + error.message;
        const TextRange part = blamed_part(line.text, error.message);
        const ImVec2 from =
            corner_of(code, line.number + 1, line.column_of(line.start + part.begin));
        const ImVec2 to = corner_of(code, line.number + 1, line.column_of(line.start + part.end));
        for (int tooth = 0; static_cast<float>(tooth) * step <= to.x - from.x; ++tooth) {
            list.PathLineTo({from.x + static_cast<float>(tooth) * step,
                             from.y - scaled(1) - (tooth % 2 == 0 ? 0 : step)});
        }
        list.PathStroke(color::error, 0, scaled(1));
    }
    if (messages.empty()) return;
    if (line.last.byte == line.text.size()) {
        draw_code(corner_of(code, line.number, line.last.column + 3),
                  std::string_view(messages).substr(0, messages.find('\n')), color::error,
                  text_box_.high.x);
    }
    if (!hovered ||
        !is_within(ImGui::GetMousePos(), {{box_.low.x, top}, {box_.high.x, top + cell_.y}})) {
        return;
    }
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(scaled(480));
    text(messages, color::error);
    mark("tooltip:" + messages);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void CodeView::paint_brackets(CodeText& code) {
    const size_t cursor = code.buffer.cursor();
    if (brackets_.code != &code || brackets_.revision != code.buffer.revision() ||
        brackets_.cursor != cursor) {
        brackets_ = {&code, code.buffer.revision(), cursor, {}};
        for (const size_t at : {cursor, code.buffer.before(cursor)}) {
            if (const std::optional<size_t> partner = code.syntax.matching_bracket(at)) {
                brackets_.places = {at, *partner};
                break;
            }
        }
    }
    for (const size_t at : brackets_.places) {
        const ImVec2 low = corner_of(code, at);
        const Box frame{low, {low.x + cell_.x + 1, low.y + cell_.y}};
        ImGui::GetWindowDrawList()->AddRect(frame.low, frame.high, color::line_number);
        // The partner is the last to be marked.
        mark("code:bracket", frame);
    }
}

void CodeView::paint(CodeText& code, const CodeDecorations& decorations, bool hovered) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const TextBuffer& buffer = code.buffer;
    const int cursor_line = buffer.line_of(buffer.cursor());
    const int first = std::max(0, static_cast<int>(code.top_line) - 1);
    const int end = std::min(buffer.line_count(), static_cast<int>(code.top_line + rows()) + 1);

    list.PushClipRect(box_.low, box_.high, true);
    for (int line = first; line < end; ++line) {
        const float top = corner_of(code, line, 0).y;
        const bool has_error = std::ranges::count(decorations.errors, line, &ErrorMark::line) > 0;
        if (has_error || (line == cursor_line && buffer.selection().empty())) {
            list.AddRectFilled({box_.low.x, top}, {box_.high.x, top + cell_.y},
                               has_error ? color::error_line : color::current_line);
        }
        if (has_error) {
            list.AddRectFilled({box_.low.x, top}, {box_.low.x + scaled(3), top + cell_.y},
                               color::error);
        }
        const std::string number = std::to_string(line + 1);
        const ImU32 usual = line == cursor_line ? color::text : color::line_number;
        draw_code({text_box_.low.x - cell_.x * static_cast<float>(number.size() + 2), top}, number,
                  has_error ? color::error : usual, box_.high.x);
    }

    list.PushClipRect({text_box_.low.x - scaled(2), box_.low.y}, box_.high, true);
    for (int number = first; number < end; ++number) {
        ShownLine line{number, buffer.line_start(number), buffer.line_text(number)};
        line.last = line.first = place_at_column(line.text, static_cast<int>(code.left_column));
        while (line.last.byte < line.text.size() &&
               line.last.column <= code.left_column + columns()) {
            line.last = next_place(line.text, line.last);
        }
        paint_backgrounds(code, line, decorations);
        LinePlace place = line.first;
        const auto paint_until = [&](size_t byte, ImU32 color) {
            for (; place.byte < std::min(byte, line.last.byte);
                 place = next_place(line.text, place)) {
                draw_character(corner_of(code, number, place.column),
                               character_at(line.text, place.byte).code, color);
            }
        };
        for (const SyntaxToken& token : code.syntax.tokens(number, {place.byte, line.last.byte})) {
            paint_until(token.range.begin, color::text);
            paint_until(token.range.end, color_of_token(token, line.text, code.syntax.language(),
                                                        decorations.vocabulary));
        }
        paint_until(line.last.byte, color::text);
        paint_errors(code, line, decorations.errors, hovered);
    }
    if (decorations.has_caret) {
        paint_brackets(code);
        draw_caret(corner_of(code, buffer.cursor()));
    }
    list.PopClipRect();
    list.PopClipRect();
}

}  // namespace runnel::viewer
