#include "viewer/editor/line_field.hpp"

#include <cmath>

#include "runnel/core/text.hpp"
#include "viewer/editor/code_style.hpp"
#include "viewer/text/characters.hpp"
#include "viewer/text/editing.hpp"

namespace runnel::viewer {
namespace {

/// The last text that was copied, if that was a whole line for want of a selection.
std::string copied_line;

/// With no selection, this takes the cursor's whole line.
void copy_or_cut(TextBuffer& buffer, bool cuts) {
    const TextRange range =
        buffer.selection().empty() ? selected_lines(buffer) : buffer.selection().range();
    if (range.size() == 0) return;
    const std::string copied(buffer.text(range));
    ImGui::SetClipboardText(copied.c_str());
    copied_line = buffer.selection().empty() && copied.ends_with('\n') ? copied : "";
    if (cuts) buffer.replace(range, "");
}

void paste_clipboard(TextBuffer& buffer) {
    const char* const copied = ImGui::GetClipboardText();
    if (copied == nullptr || *copied == '\0') return;
    const std::string pasted = replace_all(copied, "\r\n", "\n");
    if (copied != copied_line || !buffer.selection().empty() || buffer.line_count() == 1) {
        return buffer.replace(buffer.selection().range(), pasted);
    }
    // A whole line goes above the cursor's, and does not split it.
    const size_t start = selected_lines(buffer).begin;
    const size_t cursor = buffer.cursor() + pasted.size();
    buffer.replace({start, start}, pasted, TextBuffer::Edit::single, Selection{cursor, cursor});
}

}  // namespace

bool take_text_key(TextBuffer& buffer, const InputEvent& event, bool read_only) {
    const std::string& key = event.key;
    if (move_by_key(buffer, key, event.shift)) return true;
    const bool cuts = key == "ctrl+x" || (key == "delete" && event.shift);
    if (cuts || key == "ctrl+c" || key == "ctrl+insert") {
        copy_or_cut(buffer, cuts && !read_only);
        return true;
    }
    if (read_only) return false;
    if (key == "ctrl+v" || (key == "insert" && event.shift)) {
        paste_clipboard(buffer);
    } else if (key == "ctrl+y" || (key == "ctrl+z" && event.shift)) {
        buffer.redo();
    } else if (key == "ctrl+z") {
        buffer.undo();
    } else {
        return erase_by_key(buffer, key);
    }
    return true;
}

void LineField::offer(std::string_view text) {
    buffer_ = TextBuffer(std::string(text));
    buffer_.select({0, buffer_.text().size()});
}

void LineField::take(const InputEvent& event) {
    if (event.kind == InputEvent::Kind::character) {
        buffer_.replace(buffer_.selection().range(), to_utf8(event.character),
                        TextBuffer::Edit::typing);
    } else if (event.kind == InputEvent::Kind::press) {
        const auto column = static_cast<int>(std::lround((event.at.x - left_) / code_cell().x));
        buffer_.move_to(buffer_.place_at(0, column), event.shift);
    } else {
        take_text_key(buffer_, event, false);
    }
    // A paste may have brought several lines.
    if (buffer_.line_count() > 1) buffer_.replace({buffer_.line_range(0).end, text().size()}, "");
}

void LineField::draw(const std::string& id, std::string_view hint, float width, bool has_caret) {
    ImGui::Dummy({std::max(width, scaled(40)), ImGui::GetFrameHeight()});
    mark(id);
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    box_ = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box_.low, box_.high, color::well, scaled(4));
    list.AddRect(box_.low, box_.high, has_caret ? color::accent : color::line, scaled(4));

    const ImVec2 cell = code_cell();
    const auto offset_of = [&](size_t at) {
        return cell.x * static_cast<float>(buffer_.column_of(at));
    };
    const float top = std::round(box_.middle().y - cell.y / 2);
    left_ = std::min(box_.low.x + scaled(6), box_.high.x - scaled(6) - offset_of(buffer_.cursor()));
    const Box inner = box_.inset(scaled(2));
    list.PushClipRect(inner.low, inner.high, true);
    if (has_caret) {
        const TextRange range = buffer_.selection().range();
        list.AddRectFilled({left_ + offset_of(range.begin), top},
                           {left_ + offset_of(range.end), top + cell.y}, color::selection);
        draw_caret({left_ + offset_of(buffer_.cursor()), top});
    }
    if (text().empty()) draw_code({left_ + scaled(2), top}, hint, color::line_number, inner.high.x);
    const auto hidden = static_cast<int>((inner.low.x - left_) / cell.x);
    for (LinePlace place = place_at_column(text(), hidden); place.byte < text().size();
         place = next_place(text(), place)) {
        const float x = left_ + cell.x * static_cast<float>(place.column);
        if (x > inner.high.x) break;
        draw_character({x, top}, character_at(text(), place.byte).code, color::text);
    }
    list.PopClipRect();
}

}  // namespace runnel::viewer
