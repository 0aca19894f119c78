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

/// The second column starts at the first heading after so many rows.
constexpr size_t min_rows_on_left = 16;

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
        size_t rows = 0;
        for (const Shortcut& shortcut : shortcuts) {
            if (!shortcut.keys.empty()) {
                if (!shortcut.meaning.empty()) entry(shortcut.shown_as, shortcut.meaning);
            } else if (rows >= min_rows_on_left) {
                rows = 0;
                ImGui::EndGroup();
                ImGui::SameLine(0, scaled(32));
                ImGui::BeginGroup();
            }
            if (shortcut.keys.empty()) heading(shortcut.shown_as);
            ++rows;
        }
        heading("Mouse");
        for (const auto& [input, meaning] : mouse_uses) entry(input, meaning);
        ImGui::EndGroup();
        ImGui::Dummy({0, scaled(8)});
        if (button("Close", "", scaled(80))) shown = false;
        ImGui::SameLine(0, scaled(16));
        text("The editor has the usual keys, with Ctrl+F to find and Ctrl+/ to comment.",
             color::faint);
    });
}

}  // namespace runnel::viewer
