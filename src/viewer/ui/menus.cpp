// The widgets of widgets.hpp that offer a list to choose from.
#include <imgui_internal.h>

#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

bool list_item(const std::string& id, const std::string& label, bool selected,
               ImGuiSelectableFlags flags) {
    const ImVec2 start = ImGui::GetCursorScreenPos();
    // ImGui would hide what follows "##" in a label of its own.
    const bool pressed = ImGui::Selectable(("##" + id).c_str(), selected,
                                           flags | ImGuiSelectableFlags_SpanAvailWidth,
                                           ImGui::CalcTextSize(label.c_str()));
    mark(id);
    draw_text(start, {0, 0}, label, color::text);
    return pressed;
}

std::optional<size_t> combo(const std::string& id, const std::vector<std::string>& options,
                            const std::string& current) {
    std::optional<size_t> picked;
    if (!ImGui::BeginCombo(("##" + id).c_str(), current.c_str(), ImGuiComboFlags_HeightLarge)) {
        mark(id);
        return picked;
    }
    for (size_t index = 0; index < options.size(); ++index) {
        const bool is_current = options[index] == current;
        if (list_item(id + ":" + options[index], options[index], is_current) && !is_current)
            picked = index;
    }
    if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
    return picked;
}

void menu(const std::string& label, const std::function<void()>& items) {
    const std::string name = "menu " + label;
    const bool is_open = ImGui::IsPopupOpen(name.c_str());
    ImGui::PushStyleColor(ImGuiCol_Button, is_open ? color::hovered : color::panel);
    if (ImGui::Button(label.c_str())) ImGui::OpenPopup(name.c_str());
    ImGui::PopStyleColor();
    mark("menu:" + label);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + scaled(2)});
    if (!ImGui::BeginPopup(name.c_str())) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(16), scaled(8)});
    items();
    ImGui::PopStyleVar();
    if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

bool menu_item(const std::string& label, const std::string& keys, bool checked, bool enabled) {
    const bool pressed = ImGui::MenuItem(label.c_str(), keys.c_str(), checked, enabled);
    mark("menu:" + label);
    return pressed;
}

}  // namespace runnel::viewer
