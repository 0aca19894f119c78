#include "viewer/editor/code_box.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {
namespace {

constexpr const char* code_widget_id = "##code";
constexpr int scroll_settling_frames = 2;

struct Typing {
    std::string buffer;
    std::optional<int>& jump;
    int cursor_line = 0;
};

int start_of_line(std::string_view text, int line) {
    size_t at = 0;
    for (; line > 1 && text.find('\n', at) != std::string_view::npos; --line) {
        at = text.find('\n', at) + 1;
    }
    return static_cast<int>(at);
}

int on_typing(ImGuiInputTextCallbackData* data) {
    Typing& typing = *static_cast<Typing*>(data->UserData);
    if (data->EventFlag == ImGuiInputTextFlags_CallbackResize) {
        typing.buffer.resize(data->BufTextLen);
        data->Buf = typing.buffer.data();
        return 0;
    }
    if (data->EventFlag == ImGuiInputTextFlags_CallbackCompletion) {
        data->InsertChars(data->CursorPos, "    ");
    }
    if (const auto line = std::exchange(typing.jump, std::nullopt)) {
        data->CursorPos = data->SelectionStart = data->SelectionEnd =
            start_of_line(data->Buf, *line);
    }
    typing.cursor_line =
        1 + static_cast<int>(std::count(data->Buf, data->Buf + data->CursorPos, '\n'));
    return 0;
}

}  // namespace

bool CodeBox::can_edit(const std::string& text) {
    std::vector<ImWchar> wide(text.size() + 1);
    ImTextStrFromUtf8(wide.data(), static_cast<int>(wide.size()), text.c_str(), nullptr);
    std::vector<char> again(3 * text.size() + 1);
    ImTextStrToUtf8(again.data(), static_cast<int>(again.size()), wide.data(), nullptr);
    return text == again.data();
}

void CodeBox::edit(std::string& text, bool read_only) {
    constexpr ImGuiInputTextFlags callbacks = ImGuiInputTextFlags_CallbackResize |
                                              ImGuiInputTextFlags_CallbackAlways |
                                              ImGuiInputTextFlags_CallbackCompletion;
    if (jump_ && !read_only && cursor_line_ == 0) ImGui::SetKeyboardFocusHere();
    if (read_only) jump_.reset();
    Typing typing{text, jump_};
    const Box box = remaining_box();
    const bool changed = ImGui::InputTextMultiline(
        code_widget_id, typing.buffer.data(), typing.buffer.capacity() + 1,
        {box.width(), box.height()}, read_only ? ImGuiInputTextFlags_ReadOnly : callbacks,
        on_typing, &typing);
    mark("code", box);
    if (cursor_line_ == 0) text_when_entered_ = text;
    cursor_line_ = typing.cursor_line;
    if (!changed) return;
    // Escape makes ImGui drop all that was typed since the box was entered.
    if (!ImGui::IsItemActive() && typing.buffer == text_when_entered_) {
        ++generation_;
        frames_to_scroll_ = scroll_settling_frames + 1;
        return;
    }
    text = typing.buffer;
}

void CodeBox::draw(const std::string& name, int revision, std::string& text, bool read_only,
                   std::optional<int> tinted_line) {
    if (name != name_ || revision != revision_) {
        if (std::exchange(name_, name) != name) scroll_ = 0;
        revision_ = revision;
        ++generation_;
        cursor_line_ = 0;
        frames_to_scroll_ = scroll_settling_frames;
    }
    ImGui::PushFont(code_font());
    ImGui::PushID(generation_);
    const float line_height = ImGui::GetTextLineHeight();
    const auto lines = 1 + static_cast<int>(std::ranges::count(text, '\n'));
    Box box = remaining_box();
    const Box gutter = box.cut_left(
        ImGui::CalcTextSize(std::to_string(std::max(lines, 99)).c_str()).x + scaled(6));
    if (jump_) {
        scroll_ = std::max(0.0F, static_cast<float>(*jump_) * line_height - box.height() / 2);
        frames_to_scroll_ = scroll_settling_frames;
    }
    ImGui::SetCursorScreenPos(box.low);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, color::well);
    edit(text, read_only);
    ImGui::PopStyleColor();

    // The widget scrolls in a child window of its own name, which this enters again. Newer
    // versions of ImGui would hand that window the focus that the widget has just been given.
    ImGuiID& activated = ImGui::GetCurrentContext()->NavActivateId;
    if (activated == ImGui::GetID(code_widget_id)) activated = 0;
    ImGui::BeginChild(code_widget_id);
    const float top = box.low.y + ImGui::GetStyle().FramePadding.y - ImGui::GetScrollY();
    if (frames_to_scroll_ > 0) {
        ImGui::SetScrollY(scroll_);
        --frames_to_scroll_;
    } else {
        scroll_ = ImGui::GetScrollY();
    }
    const auto top_of = [&](int line) { return top + static_cast<float>(line - 1) * line_height; };
    if (tinted_line) {
        ImGui::GetWindowDrawList()->AddRectFilled({box.low.x, top_of(*tinted_line)},
                                                  {box.high.x, top_of(*tinted_line + 1)},
                                                  color::error_tint);
    }
    ImGui::EndChild();

    ImGui::PushClipRect(gutter.low, gutter.high, true);
    const int first = std::max(1, static_cast<int>((box.low.y - top) / line_height));
    for (int line = first; line <= lines && top_of(line) < box.high.y; ++line) {
        draw_text({gutter.high.x - scaled(5), top_of(line)}, {1, 0}, std::to_string(line),
                  line == tinted_line    ? color::error
                  : line == cursor_line_ ? color::text
                                         : color::faint);
    }
    ImGui::PopClipRect();
    ImGui::PopID();
    ImGui::PopFont();
}

}  // namespace runnel::viewer
