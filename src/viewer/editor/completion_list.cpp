#include "viewer/editor/completion_list.hpp"

#include <utility>

#include "viewer/text/characters.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

constexpr size_t max_shown_names = 8;

/// Draws a frame for `rows` of `columns`, at the cell `corner` but within `room`. It lies under
/// that cell or over it, as asked, unless only the other side has the room.
Box draw_code_popup(ImVec2 corner, size_t columns, size_t rows, bool under, const Box& room) {
    const ImVec2 cell = code_cell();
    const ImVec2 size{std::min(room.width(), cell.x * static_cast<float>(columns + 2)),
                      cell.y * static_cast<float>(rows)};
    const float below = corner.y + cell.y + scaled(2);
    const float above = corner.y - size.y - scaled(2);
    const bool fits_below = below + size.y <= room.high.y;
    const bool fits_above = above >= room.low.y;
    const ImVec2 low{std::max(room.low.x, std::min(corner.x - cell.x, room.high.x - size.x)),
                     !fits_above || (under && fits_below) ? below : above};
    const Box box{low, {low.x + size.x, low.y + size.y}};
    const Box frame = box.inset(-1);
    ImGui::GetWindowDrawList()->AddRectFilled(frame.low, frame.high, color::hovered);
    ImGui::GetWindowDrawList()->AddRectFilled(box.low, box.high, color::code_popup);
    return box;
}

/// What is shown after a name: of a call, only the arguments.
std::string_view shown_detail(const Suggestion& suggestion) {
    const std::string_view detail = suggestion.meaning.detail;
    return detail.starts_with(suggestion.name + "(") ? detail.substr(suggestion.name.size())
                                                     : detail;
}

}  // namespace

void CompletionList::follow_typing(bool typed_character) {
    follows_typing_ |= typed_character;
    is_stale_ = follows_typing_;
    is_asked_ = takes_enter_ = false;
}

void CompletionList::ask() {
    follow_typing(true);
    is_asked_ = takes_enter_ = true;
}

void CompletionList::close() {
    *this = {};
}

void CompletionList::search(CodeText& code, const NameSources& names) {
    if (!std::exchange(is_stale_, false)) return;
    suggestions_ = suggest_names(code.buffer, code.syntax, names, is_asked_);
    hint_ = call_hint(code.buffer, code.syntax, names);
    chosen_ = first_shown_ = 0;
    box_ = {};
}

void CompletionList::accept(CodeText& code, size_t index) {
    const size_t cursor = code.buffer.cursor();
    code.buffer.replace({word_start(code.buffer.text(), cursor), cursor}, suggestions_[index].name);
    close();
}

bool CompletionList::take_key(CodeText& code, const NameSources& names, const InputEvent& event) {
    const std::string& key = event.key;
    const bool accepts = key == "tab" || (key == "enter" && takes_enter_);
    if (event.shift || (!accepts && key != "up" && key != "down" && key != "escape")) return false;
    search(code, names);
    if (suggestions_.empty()) return false;
    if (accepts) {
        accept(code, chosen_);
    } else if (key == "escape") {
        close();
    } else {
        chosen_ = (chosen_ + (key == "down" ? 1 : suggestions_.size() - 1)) % suggestions_.size();
        takes_enter_ = true;
    }
    return true;
}

bool CompletionList::take_press(CodeText& code, ImVec2 point) {
    if (is_stale_ || !is_within(point, box_)) return false;
    accept(code, first_shown_ + static_cast<size_t>((point.y - box_.low.y) / code_cell().y));
    return true;
}

void CompletionList::draw_names(const CodeText& code, const CodeView& view) {
    const ImVec2 cell = code_cell();
    const auto half = static_cast<size_t>(std::max(1, view.page_lines() / 2));
    const size_t rows = std::min({suggestions_.size(), max_shown_names, half});
    first_shown_ = std::clamp(first_shown_, chosen_ - std::min(chosen_, rows - 1), chosen_);
    first_shown_ = std::min(first_shown_, suggestions_.size() - rows);
    size_t name_columns = 0;
    size_t detail_columns = 0;
    for (size_t row = 0; row < rows; ++row) {
        const Suggestion& suggestion = suggestions_[first_shown_ + row];
        name_columns = std::max(name_columns, suggestion.name.size() + 1);
        detail_columns = std::max(detail_columns, shown_detail(suggestion).size());
    }
    const size_t word = word_start(code.buffer.text(), code.buffer.cursor());
    box_ = draw_code_popup(view.corner_of(code, word), name_columns + detail_columns, rows, true,
                           view.box());
    Box rest = box_;
    for (size_t index = first_shown_; index < first_shown_ + rows; ++index) {
        const Suggestion& suggestion = suggestions_[index];
        const Box row = rest.cut_top(cell.y);
        if (index == chosen_) {
            ImGui::GetWindowDrawList()->AddRectFilled(row.low, row.high, color::chosen);
        }
        draw_code({row.low.x + cell.x, row.low.y}, suggestion.name,
                  color_of_name(suggestion.meaning.kind), row.high.x);
        draw_code({row.low.x + cell.x * static_cast<float>(name_columns + 1), row.low.y},
                  shown_detail(suggestion), index == chosen_ ? color::text : color::faint,
                  row.high.x);
        mark("completion:" + suggestion.name, row);
    }
}

void CompletionList::draw_hint(const CallHint& hint, const CodeText& code,
                               const CodeView& view) const {
    const std::string_view signature = hint.signature;
    const Box box = draw_code_popup(view.corner_of(code, code.buffer.cursor()), signature.size(), 1,
                                    false, view.box());
    ImVec2 at{box.low.x + code_cell().x, box.low.y};
    at.x = draw_code(at, signature.substr(0, hint.argument.begin), color::faint, box.high.x);
    at.x = draw_code(at, signature.substr(hint.argument.begin, hint.argument.size()), color::accent,
                     box.high.x);
    draw_code(at, signature.substr(hint.argument.end), color::faint, box.high.x);
    note_status("editor/signature", hint.signature);
}

void CompletionList::draw(CodeText& code, const NameSources& names, const CodeView& view) {
    search(code, names);
    box_ = {};
    if (suggestions_.empty() && !hint_) return;
    if (!is_within(view.corner_of(code, code.buffer.cursor()), view.box())) return close();
    if (!suggestions_.empty()) {
        draw_names(code, view);
    } else if (hint_) {
        draw_hint(*hint_, code, view);
    }
}

}  // namespace runnel::viewer
