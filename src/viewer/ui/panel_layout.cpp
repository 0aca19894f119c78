#include "viewer/ui/panel_layout.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace runnel::viewer {
namespace {

struct PaneSpec {
    const char* name;
    const char* title;
    /// The side of the page that it lies on.
    ImGuiDir side;
    float min_size;
    float default_size;
    bool collapses = true;
};

/// In the order of `Pane`.
constexpr std::array<PaneSpec, 6> pane_specs{{
    {"gallery", "Sketches", ImGuiDir_Left, 200, 216},
    {"controls", "Controls", ImGuiDir_Right, 280, 300},
    {"timing", "Timing", ImGuiDir_Down, 160, 172},
    {"messages", "Messages", ImGuiDir_Down, 84, 152},
    {"editor", "Editor", ImGuiDir_Left, 400, 810, false},
    {"editor_controls", "Controls", ImGuiDir_Down, 100, 250},
}};

const PaneSpec& spec_of(Pane pane) {
    return pane_specs.at(static_cast<size_t>(pane));
}

float strip_size(const PaneSpec& spec) {
    return scaled(spec.side == ImGuiDir_Down ? 26 : 20);
}

Box cut_side(Box& box, ImGuiDir side, float size) {
    if (side == ImGuiDir_Left) return box.cut_left(size);
    return side == ImGuiDir_Right ? box.cut_right(size) : box.cut_bottom(size);
}

/// Draws what stands for a collapsed pane. Returns true if it is clicked.
bool draw_strip(const PaneSpec& spec, const Box& box, const std::string& words, ImU32 tint,
                bool has_room) {
    bool pressed = false;
    const std::string name = std::string(spec.name) + " strip";
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    panel(name.c_str(), box, [&] {
        pressed = ImGui::InvisibleButton("show", {box.width(), box.height()});
        ImDrawList& drawing = *ImGui::GetWindowDrawList();
        if (ImGui::IsItemHovered() && has_room)
            drawing.AddRectFilled(box.inset(1).low, box.high, color::raised);
        const bool is_level = spec.side == ImGuiDir_Down;
        const ImGuiDir opens_to = is_level                     ? ImGuiDir_Up
                                  : spec.side == ImGuiDir_Left ? ImGuiDir_Right
                                                               : ImGuiDir_Left;
        const ImVec2 corner{box.low.x + scaled(is_level ? 8 : 2),
                            box.low.y + scaled(is_level ? 8 : 12)};
        ImGui::RenderArrow(&drawing, corner, color::faint, opens_to, 0.7F);
        if (is_level) {
            draw_text({box.low.x + scaled(28), box.middle().y}, {0, 0.5},
                      elided(words, box.width() - scaled(40)), tint);
        }
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(12), scaled(8)});
        tooltip(std::string(spec.title) +
                (has_room ? ": click to show" : ": the window has no room for this"));
        ImGui::PopStyleVar();
    });
    ImGui::PopStyleVar();
    return pressed;
}

/// Draws the splitter on the inner edge of the pane's `box`, and follows the mouse.
void follow_splitter(const PaneSpec& spec, PaneState& state, const Box& box, float room) {
    const bool is_level = spec.side == ImGuiDir_Down;
    const float x = spec.side == ImGuiDir_Left ? box.high.x : box.low.x;
    const SplitterInput input = is_level ? splitter(spec.name, box.low, {box.high.x, box.low.y})
                                         : splitter(spec.name, {x, box.low.y}, {x, box.high.y});
    if (input.double_clicked && spec.collapses) state.collapsed = !state.collapsed;
    if (!input.dragged_to) return;
    const float outer_edge =
        is_level ? box.high.y : (spec.side == ImGuiDir_Left ? box.low.x : box.high.x);
    const float dragged =
        (*input.dragged_to - outer_edge) * (spec.side == ImGuiDir_Left ? 1.0F : -1.0F);
    state.collapsed = spec.collapses && dragged < scaled(spec.min_size) / 2;
    const float size = std::round(std::min(dragged, room) * 1000 / scaled(1000));
    state.size = state.collapsed ? spec.default_size : std::max(size, spec.min_size);
}

}  // namespace

PanelLayout::PanelLayout() {
    for (size_t index = 0; index < panes.size(); ++index)
        panes[index] = {pane_specs[index].name, pane_specs[index].default_size};
}

float PanelLayout::min_room(Pane pane) const {
    const PaneSpec& spec = spec_of(pane);
    return (*this)[pane].collapsed && spec.collapses ? strip_size(spec) : scaled(spec.min_size);
}

float PanelLayout::max_room(Pane pane) const {
    const PaneState& state = (*this)[pane];
    const bool is_strip = state.collapsed && spec_of(pane).collapses;
    return std::max(min_room(pane), is_strip ? 0 : scaled(state.size));
}

std::optional<Box> PanelLayout::cut(Pane pane, Box& box, float keep, const std::string& summary,
                                    ImU32 summary_color) {
    const PaneSpec& spec = spec_of(pane);
    PaneState& state = (*this)[pane];
    const float whole = spec.side == ImGuiDir_Down ? box.height() : box.width();
    // A pane that cannot collapse gets half of a page that is too small for both.
    const float room = std::max(whole - keep, spec.collapses ? 0 : std::floor(whole / 2));
    const bool has_room = room >= scaled(spec.min_size);
    const bool is_strip = spec.collapses && (state.collapsed || !has_room);
    const Box part =
        cut_side(box, spec.side, is_strip ? strip_size(spec) : std::min(max_room(pane), room));
    if (has_room) follow_splitter(spec, state, part, room);
    if (!is_strip) return part;
    if (draw_strip(spec, part, summary.empty() ? spec.title : summary, summary_color, has_room))
        state.collapsed = false;
    return std::nullopt;
}

}  // namespace runnel::viewer
