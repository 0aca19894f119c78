// The splitter of widgets.hpp.
#include <algorithm>

#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

SplitterInput splitter(const std::string& name, ImVec2 from, ImVec2 to) {
    const bool is_upright = from.x == to.x;
    const auto widened = [&](float reach) {
        const ImVec2 side = is_upright ? ImVec2{reach, 0} : ImVec2{0, reach};
        return Box{{from.x - side.x, from.y - side.y}, {to.x + side.x, to.y + side.y}};
    };
    const Box handle = widened(std::max(1.0F, scaled(4)));
    SplitterInput input;
    if (handle.width() <= 0 || handle.height() <= 0) return input;
    const std::string id = "splitter:" + name;
    overlay(id.c_str(), handle.low, {0, 0}, [&] {
        ImGui::InvisibleButton("handle", {handle.width(), handle.height()});
        mark(id);
        if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
        ImGui::SetMouseCursor(is_upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
        const Box line = widened(scaled(1));
        ImGui::GetWindowDrawList()->AddRectFilled(line.low, line.high, color::accent);
        input.double_clicked = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2))
            input.dragged_to = is_upright ? ImGui::GetMousePos().x : ImGui::GetMousePos().y;
    });
    return input;
}

}  // namespace runnel::viewer
