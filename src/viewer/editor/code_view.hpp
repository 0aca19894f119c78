#pragma once

#include "viewer/editor/code_style.hpp"
#include "viewer/text/code_text.hpp"
#include "viewer/text/error_marks.hpp"
#include "viewer/ui/input_log.hpp"

namespace runnel::viewer {

/// What is drawn with a text.
struct CodeDecorations {
    const Vocabulary& vocabulary;
    /// Their lines are those of the text as it is now.
    const std::vector<ErrorMark>& errors;
    const std::vector<TextRange>& matches;
    bool has_caret = false;
    bool is_active = false;
};

/// Shows the part of a text that is in view, scrolls it, and selects in it with the mouse. Input
/// is taken against the layout of the last frame, which is what the user saw.
class CodeView {
public:
    void draw(CodeText& code, Box box, const CodeDecorations& decorations);

    /// The text and its line numbers, without the scroll bar.
    const Box& box() const { return box_; }
    int page_lines() const;
    /// The top left of a place's cell.
    ImVec2 corner_of(const CodeText& code, size_t at) const;
    size_t place_under(const CodeText& code, ImVec2 point) const;

    /// Starts to select by characters, or after a second or third click by words or lines.
    void press(CodeText& code, const InputEvent& event);
    void drag(CodeText& code, ImVec2 point);
    void end_drag() { dragged_from_.reset(); }
    /// Ends a drag, and makes the next click a first one.
    void forget_clicks();

private:
    enum class Unit : uint8_t { character, word, line };

    /// The part of one line that is in view.
    struct ShownLine;

    double rows() const { return text_box_.height() / cell_.y; }
    double columns() const { return text_box_.width() / cell_.x; }
    /// The top left of a cell.
    ImVec2 corner_of(const CodeText& code, int line, int column) const;
    TextRange unit_under(const CodeText& code, ImVec2 point) const;
    void scroll_by_mouse(CodeText& code, bool hovered);
    void reveal_cursor(CodeText& code) const;
    /// Sets `width_` from the lines in view.
    void measure_width(const CodeText& code, double old_left_column);
    void draw_scroll_bars(CodeText& code, const Box& bar, const std::vector<ErrorMark>& errors);

    // These are in code_painting.cpp.
    void paint(CodeText& code, const CodeDecorations& decorations, bool hovered);
    void paint_backgrounds(const CodeText& code, const ShownLine& line,
                           const CodeDecorations& decorations) const;
    void paint_errors(const CodeText& code, const ShownLine& line,
                      const std::vector<ErrorMark>& errors, bool hovered) const;
    void paint_brackets(CodeText& code);

    Box box_;
    Box text_box_;
    ImVec2 cell_{1, 1};
    /// The columns that the view can scroll over.
    double width_ = 0;

    /// What the first press of a drag selected.
    std::optional<TextRange> dragged_from_;
    Unit unit_ = Unit::character;
    double pressed_time_ = 0;
    ImVec2 pressed_at_;
    /// Where the pointer was at the last key. It shows no tooltip until it moves.
    ImVec2 resting_pointer_;
    /// Where in its thumb a scroll bar is held.
    float grip_ = 0;

    /// The brackets that pair up at the cursor, kept until it moves or the text changes.
    struct Brackets {
        const CodeText* code = nullptr;
        size_t revision = 0;
        size_t cursor = 0;
        std::vector<size_t> places;
    } brackets_;
};

}  // namespace runnel::viewer
