#include "viewer/ui/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/core/format.hpp"

namespace runnel::viewer {
namespace {

std::map<std::string, Box> marks;

ImVec2 corner_of(ImVec2 at, ImVec2 anchor, ImVec2 size) {
    return {std::round(at.x - anchor.x * size.x), std::round(at.y - anchor.y * size.y)};
}

}  // namespace

Box Box::cut_left(float size) {
    const float old = std::exchange(low.x, std::min(high.x, low.x + size));
    return {{old, low.y}, {low.x, high.y}};
}

Box Box::cut_right(float size) {
    const float old = std::exchange(high.x, std::max(low.x, high.x - size));
    return {{high.x, low.y}, {old, high.y}};
}

Box Box::cut_top(float size) {
    const float old = std::exchange(low.y, std::min(high.y, low.y + size));
    return {{low.x, old}, {high.x, low.y}};
}

Box Box::cut_bottom(float size) {
    const float old = std::exchange(high.y, std::max(low.y, high.y - size));
    return {{low.x, high.y}, {high.x, old}};
}

Box Box::inset(float margin) const {
    return {{low.x + margin, low.y + margin}, {high.x - margin, high.y - margin}};
}

void panel(const char* name, const Box& box, const std::function<void()>& contents) {
    const ImVec2 padding = ImGui::GetStyle().WindowPadding;
    if (box.width() <= 2 * padding.x + scaled(8) || box.height() <= 2 * padding.y) return;
    // The cleared framebuffer is the background, which spares a software renderer much blending.
    constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                       ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                                       ImGuiWindowFlags_NoBringToFrontOnFocus |
                                       ImGuiWindowFlags_NoFocusOnAppearing;
    ImDrawList& behind = *ImGui::GetBackgroundDrawList();
    if (box.low.y > 0) behind.AddRectFilled(box.low, {box.high.x, box.low.y + 1}, color::line);
    if (box.low.x > 0) behind.AddRectFilled(box.low, {box.low.x + 1, box.high.y}, color::line);
    ImGui::SetNextWindowPos(box.low);
    ImGui::SetNextWindowSize({box.width(), box.height()});
    if (ImGui::Begin(name, nullptr, fixed)) contents();
    ImGui::End();
    marks[std::string("panel:") + name] = box;
}

void bar_panel(const char* name, const Box& box, const std::function<void()>& contents) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(12), scaled(4)});
    panel(name, box, contents);
    ImGui::PopStyleVar();
}

void dialog(const char* name, const bool& shown, const std::function<void()>& contents) {
    if (shown && !ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5, 0.5});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {screen.x - scaled(16), screen.y - scaled(16)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(24), scaled(18)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, scaled(6));
    const bool is_open = ImGui::BeginPopupModal(
        name, nullptr,
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (!is_open) return;
    contents();
    if (!shown) ImGui::CloseCurrentPopup();
    marks[std::string("dialog:") + name] = {ImGui::GetCurrentWindow()->Rect().Min,
                                            ImGui::GetCurrentWindow()->Rect().Max};
    ImGui::EndPopup();
}

void overlay(const char* name, ImVec2 at, ImVec2 anchor, const std::function<void()>& contents) {
    ImGui::SetNextWindowPos(at, ImGuiCond_Always, anchor);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    const bool is_open = ImGui::Begin(
        name, nullptr,
        ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
            ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
    if (is_open) contents();
    ImGui::End();
}

bool has_popup() {
    return !ImGui::GetCurrentContext()->OpenPopupStack.empty();
}

bool is_typing() {
    // ImGui's own flag is a frame late.
    return ImGui::GetIO().WantTextInput || ImGui::GetCurrentContext()->WantTextInputNextFrame == 1;
}

bool key_pressed(ImGuiKey key) {
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key));
}

Box remaining_box() {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 size = ImGui::GetContentRegionAvail();
    return {low, {low.x + std::max(1.0F, size.x), low.y + std::max(1.0F, size.y)}};
}

void mark(const std::string& name) {
    marks[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

void mark(const std::string& name, const Box& box) {
    marks[name] = box;
}

std::map<std::string, Box> take_marks() {
    return std::exchange(marks, {});
}

void text(const std::string& words, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(words.c_str());
    ImGui::PopStyleColor();
}

void wrapped_text(const std::string& words, ImU32 color) {
    ImGui::PushTextWrapPos();
    text(words, color);
    ImGui::PopTextWrapPos();
}

void heading(const std::string& words) {
    if (ImGui::GetCursorPosY() >
        ImGui::GetCursorStartPos().y + ImGui::GetScrollY() + ImGui::GetTextLineHeight()) {
        ImGui::Dummy({0, scaled(4)});
    }
    ImGui::PushFont(heading_font());
    text(words);
    ImGui::PopFont();
}

void tooltip(const std::string& words) {
    if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
        ImGui::IsItemActive())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(scaled(320));
    text(words);
    mark("tooltip:" + words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void draw_text(ImVec2 at, ImVec2 anchor, const std::string& words, ImU32 color) {
    const ImVec2 corner = corner_of(at, anchor, ImGui::CalcTextSize(words.c_str()));
    ImGui::GetWindowDrawList()->AddText(corner, color, words.c_str());
}

void draw_label(ImVec2 at, ImVec2 anchor, const std::string& words) {
    const ImVec2 size = ImGui::CalcTextSize(words.c_str());
    const ImVec2 corner = corner_of(at, anchor, size);
    const Box patch = Box{corner, {corner.x + size.x, corner.y + size.y}}.inset(-scaled(3));
    ImGui::GetWindowDrawList()->AddRectFilled(patch.low, patch.high, color::shade, scaled(3));
    draw_text(at, anchor, words, color::text);
}

std::string elided(const std::string& words, float width, bool keeps_end) {
    if (ImGui::CalcTextSize(words.c_str()).x <= width) return words;
    const auto is_inside_character = [&](size_t at) { return (words[at] & 0xC0) == 0x80; };
    const std::string ellipsis = "\u2026";
    std::string best = ellipsis;
    for (size_t count = 1; count < words.size(); ++count) {
        const size_t cut = keeps_end ? words.size() - count : count;
        if (is_inside_character(cut)) continue;
        std::string longer =
            keeps_end ? ellipsis + words.substr(cut) : words.substr(0, cut) + ellipsis;
        if (ImGui::CalcTextSize(longer.c_str()).x > width) break;
        best = std::move(longer);
    }
    return best;
}

bool button(const std::string& label, const std::string& help, float width, bool chosen) {
    ImGui::PushStyleColor(ImGuiCol_Button, chosen ? color::chosen : color::raised);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, chosen ? color::chosen : color::hovered);
    const bool pressed = ImGui::Button(label.c_str(), {width, 0});
    ImGui::PopStyleColor(2);
    mark(label);
    tooltip(help);
    return pressed;
}

bool checkbox(const std::string& label, const std::string& help, bool& value) {
    const bool changed = ImGui::Checkbox(label.c_str(), &value);
    mark(label);
    tooltip(help);
    return changed;
}

void begin_row(const std::string& label, const std::string& help) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    const std::string shown = elided(label, ImGui::GetContentRegionAvail().x / 2);
    text(shown, color::faint);
    tooltip(shown == label ? help : label + (help.empty() ? "" : "\n" + help));
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + scaled(96)));
    ImGui::SetNextItemWidth(shared_width(1));
}

float shared_width(int widgets) {
    const auto count = static_cast<float>(widgets);
    const float room =
        ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x;
    return std::max(1.0F, std::floor(room / count));
}

std::optional<std::string> text_field(const std::string& id, const std::string& current,
                                      const char* hint) {
    // ImGui may report the end of an edit a frame after its last change.
    static std::map<std::string, std::string> drafts;
    std::array<char, 4096> buffer{};
    (drafts.contains(id) ? drafts[id] : current).copy(buffer.data(), buffer.size() - 1);
    if (ImGui::InputTextWithHint(("##" + id).c_str(), hint, buffer.data(), buffer.size(),
                                 ImGuiInputTextFlags_AutoSelectAll)) {
        drafts[id] = buffer.data();
    }
    mark(id);
    if (ImGui::IsItemActive()) return std::nullopt;
    const auto draft = drafts.extract(id);
    return draft && draft.mapped() != current ? std::optional(draft.mapped()) : std::nullopt;
}

std::string with_prefix(double value) {
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
    size_t index = 0;
    for (; std::abs(value) >= 999.5 && index + 1 < prefixes.size(); ++index) value /= 1000;
    return format_text("{:.3g} {}", value, prefixes[index]);
}

}  // namespace runnel::viewer
