#include "viewer/editor/code_view.hpp"

#include <cmath>
#include <utility>

#include "viewer/text/characters.hpp"
#include "viewer/text/editing.hpp"
#include "viewer/ui/window.hpp"

namespace runnel::viewer {
namespace {

constexpr double double_click_seconds = 0.4;
constexpr double lines_per_notch = 3;
constexpr double columns_per_notch = 8;
/// The room that is kept between the cursor and the view's edges, and after the text.
constexpr double margin_lines = 2;
constexpr double margin_columns = 4;
/// A drag past the edge scrolls by its distance from there this many times a second.
constexpr double drag_scroll_rate = 12;
/// For the scroll bar, a longer line has a column for each byte, which saves counting them.
constexpr size_t max_measured_bytes = 2000;

/// A bar whose thumb shows `shown` of `total`, from `first`. Returns where a drag puts `first`.
double scroll_bar(const char* id, const Box& bar, bool vertical, double first, double shown,
                  double total, float& grip) {
    if (total <= shown || bar.width() < 1 || bar.height() < 1) return first;
    const auto along = [vertical](ImVec2 point) { return vertical ? point.y : point.x; };
    const float length = along(bar.high) - along(bar.low);
    const float thumb = std::max(scaled(24), length * static_cast<float>(shown / total));
    const double per_unit = std::max(1.0F, length - thumb) / (total - shown);
    const auto thumb_start = [&] { return along(bar.low) + static_cast<float>(first * per_unit); };
    ImGui::SetCursorScreenPos(bar.low);
    ImGui::InvisibleButton(id, {bar.width(), bar.height()});
    mark(id);
    if (ImGui::IsItemActive()) {
        const float mouse = along(ImGui::GetMousePos());
        if (ImGui::IsItemActivated()) grip = mouse - thumb_start();
        if (grip < 0 || grip > thumb) grip = thumb / 2;
        first = std::clamp((mouse - grip - along(bar.low)) / per_unit, 0.0, total - shown);
    }
    Box shape = bar;
    (vertical ? shape.low.y : shape.low.x) = thumb_start();
    (vertical ? shape.high.y : shape.high.x) = thumb_start() + thumb;
    shape = shape.inset(scaled(2));
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    ImGui::GetWindowDrawList()->AddRectFilled(shape.low, shape.high,
                                              lit ? color::line_number : color::hovered, scaled(3));
    return first;
}

}  // namespace

int CodeView::page_lines() const {
    return std::max(1, static_cast<int>(rows()) - 1);
}

ImVec2 CodeView::corner_of(const CodeText& code, int line, int column) const {
    return {text_box_.low.x + static_cast<float>(std::round((column - code.left_column) * cell_.x)),
            text_box_.low.y + static_cast<float>(std::round((line - code.top_line) * cell_.y))};
}

ImVec2 CodeView::corner_of(const CodeText& code, size_t at) const {
    return corner_of(code, code.buffer.line_of(at), code.buffer.column_of(at));
}

size_t CodeView::place_under(const CodeText& code, ImVec2 point) const {
    const double line = code.top_line + (point.y - text_box_.low.y) / cell_.y;
    const double column = code.left_column + (point.x - text_box_.low.x) / cell_.x;
    return code.buffer.place_at(static_cast<int>(std::max(0.0, line)),
                                static_cast<int>(std::lround(column)));
}

TextRange CodeView::unit_under(const CodeText& code, ImVec2 point) const {
    if (unit_ == Unit::word) {
        return word_around(code.buffer, place_under(code, {point.x - cell_.x / 2, point.y}));
    }
    const size_t at = place_under(code, point);
    if (unit_ == Unit::character) return {at, at};
    const int line = code.buffer.line_of(at);
    return {code.buffer.line_start(line), code.buffer.line_start(line + 1)};
}

void CodeView::press(CodeText& code, const InputEvent& event) {
    const bool repeats = now() - pressed_time_ < double_click_seconds &&
                         is_within(event.at, Box{pressed_at_, pressed_at_}.inset(-scaled(4)));
    unit_ = !repeats ? Unit::character : unit_ == Unit::character ? Unit::word : Unit::line;
    if (event.at.x < text_box_.low.x - cell_.x) unit_ = Unit::line;
    pressed_time_ = now();
    pressed_at_ = event.at;
    const size_t anchor = code.buffer.selection().anchor;
    dragged_from_ = event.shift ? TextRange{anchor, anchor} : unit_under(code, event.at);
    drag(code, event.at);
}

void CodeView::drag(CodeText& code, ImVec2 point) {
    if (!dragged_from_) return;
    point.y = std::clamp(point.y, text_box_.low.y, text_box_.high.y);
    point.x = std::min(point.x, text_box_.high.x);
    const TextRange to = unit_under(code, point);
    code.buffer.select(to.begin < dragged_from_->begin ? Selection{dragged_from_->end, to.begin}
                                                       : Selection{dragged_from_->begin, to.end});
}

void CodeView::forget_clicks() {
    end_drag();
    resting_pointer_ = ImGui::GetMousePos();
    pressed_time_ = 0;
}

void CodeView::scroll_by_mouse(CodeText& code, bool hovered) {
    const ImGuiIO& io = ImGui::GetIO();
    if (hovered) {
        code.top_line -= lines_per_notch * (io.KeyShift ? 0 : io.MouseWheel);
        code.left_column -= columns_per_notch * (io.KeyShift ? io.MouseWheel : io.MouseWheelH);
    }
    if (!dragged_from_ || !ImGui::IsMousePosValid()) return;
    const ImVec2 mouse = ImGui::GetMousePos();
    if (is_within(mouse, box_)) return;
    const double share = drag_scroll_rate * std::min(io.DeltaTime, 0.1F);
    code.top_line += share * (mouse.y - std::clamp(mouse.y, box_.low.y, box_.high.y)) / cell_.y;
    code.left_column += share * (mouse.x - std::clamp(mouse.x, box_.low.x, box_.high.x)) / cell_.x;
    // A pointer that stands still sends no events, and a paused window would stop drawing.
    Window::wake();
}

void CodeView::reveal_cursor(CodeText& code) const {
    const CodeText::Reveal reveal = std::exchange(code.reveal, CodeText::Reveal::none);
    if (reveal == CodeText::Reveal::none) return;
    const auto follow = [](double& first, double at, double shown, double margin) {
        margin = std::clamp((shown - 1) / 2, 0.0, margin);
        first = std::min(std::max(first, at + 1 + margin - shown), at - margin);
    };
    const double line = code.buffer.line_of(code.buffer.cursor());
    const double column = code.buffer.column_of(code.buffer.cursor());
    if (reveal == CodeText::Reveal::centered) {
        if (line < code.top_line || line + 1 > code.top_line + rows()) {
            code.top_line = std::floor(line - rows() / 2);
        }
        if (column + margin_columns < columns()) code.left_column = 0;
    }
    follow(code.top_line, line, std::floor(rows()), margin_lines);
    follow(code.left_column, column, std::floor(columns()), margin_columns);
}

void CodeView::draw_scroll_bars(CodeText& code, const Box& bar,
                                const std::vector<ErrorMark>& errors) {
    const double lines = code.buffer.line_count() + margin_lines;
    code.top_line = scroll_bar("code:lines", bar, true, code.top_line, rows(), lines, grip_);
    if (lines > rows()) {
        for (const ErrorMark& error : errors) {
            const float y = bar.low.y + bar.height() * static_cast<float>(error.line / lines);
            ImGui::GetWindowDrawList()->AddRectFilled({bar.low.x, y}, {bar.high.x, y + scaled(2)},
                                                      color::error);
        }
    }
    const Box bottom = Box(text_box_).cut_bottom(bar.width());
    if (width_ > columns()) {
        box_.high.y = bottom.low.y;
        ImGui::GetWindowDrawList()->AddRectFilled({box_.low.x, bottom.low.y}, bottom.high,
                                                  color::well);
    }
    code.left_column =
        scroll_bar("code:columns", bottom, false, code.left_column, columns(), width_, grip_);
}

void CodeView::measure_width(const CodeText& code, double old_left_column) {
    const auto first = static_cast<int>(code.top_line);
    const int end = std::min(code.buffer.line_count(), first + static_cast<int>(rows()) + 2);
    // The view does not slide left just because a long line has left it.
    width_ = old_left_column > 0 ? old_left_column + columns() : 0;
    for (int line = first; line < end; ++line) {
        const std::string_view text = code.buffer.line_text(line);
        const double length = text.size() > max_measured_bytes ? static_cast<double>(text.size())
                                                               : column_count(text);
        width_ = std::max(width_, length + (length < columns() ? 0 : margin_columns));
    }
}

void CodeView::draw(CodeText& code, Box box, const CodeDecorations& decorations) {
    ImGui::GetWindowDrawList()->AddRectFilled(box.low, box.high, color::well);
    mark("code", box);
    const bool hovered = ImGui::IsWindowHovered() && is_within(ImGui::GetMousePos(), box);
    const Box bar = box.cut_right(scaled(10));
    cell_ = code_cell();
    box_ = box;
    const auto digits = std::to_string(std::max(code.buffer.line_count(), 99)).size();
    box.cut_left(cell_.x * static_cast<float>(digits + 3));
    box.cut_top(scaled(4));
    text_box_ = box;

    reveal_cursor(code);
    const double old_left_column = code.left_column;
    scroll_by_mouse(code, hovered);
    const double last_top = std::ceil(code.buffer.line_count() + margin_lines - rows());
    code.top_line = std::max(0.0, std::min(code.top_line, last_top));
    measure_width(code, old_left_column);
    code.left_column = std::max(0.0, std::min(code.left_column, width_ - columns()));
    if (ImGui::IsMousePosValid()) drag(code, ImGui::GetMousePos());

    const bool rests =
        is_within(ImGui::GetMousePos(), Box{resting_pointer_, resting_pointer_}.inset(-1));
    paint(code, decorations, hovered && !dragged_from_ && !rests);
    draw_scroll_bars(code, bar, decorations.errors);
    if (hovered && is_within(ImGui::GetMousePos(), {text_box_.low, box_.high})) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    }
    const ImVec2 origin = corner_of(code, 0, 0);
    mark("code:first_cell", {origin, {origin.x + cell_.x, origin.y + cell_.y}});
}

}  // namespace runnel::viewer
