#include "viewer/ui/shortcuts.hpp"

#include <algorithm>

#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {
namespace {

constexpr std::array<std::array<const char*, 2>, 10> mouse_uses{{
    {"Drag", "Paint or move, as chosen"},
    {"Shift+drag", "Erase; or pan a 3-D view"},
    {"Right-drag", "Pan; or turn a 3-D view"},
    {"Middle-drag", "Pan"},
    {"Scroll", "Zoom; far in, cells show values"},
    {"Ctrl+click", "Type a slider's value"},
    {"Drag an edge", "Resize a panel"},
    {"Double-click it", "Collapse the panel"},
    {"Drop a sketch", "Open it"},
    {"Drop a data file", "Load it into the shown field"},
}};

void entry(const std::string& input, const std::string& meaning) {
    text(input, color::accent);
    ImGui::SameLine(scaled(132));
    text(meaning);
}

}  // namespace

void run_shortcut(const std::vector<Shortcut>& shortcuts, const std::string& key) {
    for (const Shortcut& shortcut : shortcuts) {
        const auto found = std::ranges::find(shortcut.keys, key);
        if (found != shortcut.keys.end())
            shortcut.action(static_cast<int>(found - shortcut.keys.begin()));
    }
}

void draw_help(const std::vector<Shortcut>& shortcuts, bool& shown) {
    dialog("help", shown, [&] {
        ImGui::BeginGroup();
        heading("Keys");
        for (const Shortcut& shortcut : shortcuts) {
            if (!shortcut.meaning.empty()) entry(shortcut.shown_as, shortcut.meaning);
        }
        ImGui::EndGroup();
        ImGui::SameLine(0, scaled(40));
        ImGui::BeginGroup();
        heading("Mouse");
        for (const auto& [input, meaning] : mouse_uses) entry(input, meaning);
        ImGui::EndGroup();
        ImGui::Dummy({0, scaled(8)});
        if (button("Close", "", scaled(80))) shown = false;
    });
}

}  // namespace runnel::viewer
