#include "viewer/editor/file_tabs.hpp"

#include "viewer/editor/code_style.hpp"

namespace runnel::viewer {
namespace {

constexpr int max_tab_rows = 2;

}  // namespace

std::optional<std::string> FileTabs::path_at(ImVec2 point) const {
    for (const auto& [path, box] : shown_) {
        if (is_within(point, box)) return path;
    }
    return std::nullopt;
}

void FileTabs::draw_tab(const FileTab& tab, const Box& box, bool is_current) {
    ImGui::SetCursorScreenPos(box.low);
    ImGui::InvisibleButton(("tab:" + tab.path).c_str(), {box.width(), box.height()});
    mark("tab:" + tab.title);
    const bool hovered = ImGui::IsItemHovered();
    if (!tab.path.ends_with(tab.title)) tooltip(tab.path);
    shown_.emplace_back(tab.path, box);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (is_current || hovered) {
        list.AddRectFilled(box.low, box.high, is_current ? color::well : color::raised);
    }
    if (is_current) list.AddRectFilled(box.low, {box.high.x, box.low.y + scaled(2)}, color::accent);
    const ImU32 usual = is_current ? color::text : color::faint;
    list.PushClipRect(box.low, box.high, true);
    draw_text({box.low.x + scaled(10), box.middle().y}, {0, 0.5}, tab.title,
              tab.has_error ? color::error : usual);
    list.PopClipRect();
    if (tab.has_error) {
        list.AddRectFilled({box.low.x + scaled(10), box.high.y - scaled(3)},
                           {box.high.x - scaled(14), box.high.y - scaled(2)}, color::error);
    }
    if (tab.edited) {
        list.AddCircleFilled({box.high.x - scaled(7), box.middle().y}, scaled(3), color::series[1]);
    }
}

bool FileTabs::draw(const std::vector<FileTab>& tabs, const std::string& current) {
    const Box room = remaining_box();
    const float height = ImGui::GetFrameHeight() + scaled(2);
    const float row_width = std::max(scaled(40), room.width() - height);
    struct Place {
        int row;
        float left;
        float right;
    };
    std::vector<Place> places;
    Place last{0, 0, 0};
    int first_row = 0;
    for (const FileTab& tab : tabs) {
        const float width =
            std::min(row_width, ImGui::CalcTextSize(tab.title.c_str()).x + scaled(24));
        last = last.right + width > row_width ? Place{last.row + 1, 0, width}
                                              : Place{last.row, last.right, last.right + width};
        places.push_back(last);
        if (tab.path == current) first_row = last.row - last.row % max_tab_rows;
    }
    const int rows = std::min(last.row + 1, max_tab_rows);
    first_row = std::min(first_row, last.row + 1 - rows);

    shown_.clear();
    ImVec2 after = room.low;
    for (size_t index = 0; index < tabs.size(); ++index) {
        const Place& place = places[index];
        if (place.row < first_row || place.row >= first_row + rows) continue;
        after = {room.low.x + place.right,
                 room.low.y + height * static_cast<float>(place.row - first_row)};
        draw_tab(tabs[index], {{room.low.x + place.left, after.y}, {after.x, after.y + height}},
                 tabs[index].path == current);
    }
    ImGui::SetCursorScreenPos(after);
    const bool adds = ImGui::InvisibleButton("+", {height, height});
    mark("+");
    const Box plus{after, {after.x + height, after.y + height}};
    if (ImGui::IsItemHovered()) {
        ImGui::GetWindowDrawList()->AddRectFilled(plus.low, plus.high, color::raised);
    }
    draw_text(plus.middle(), {0.5, 0.5}, "+", color::text);
    tooltip("Add to the sketch");
    ImGui::SetCursorScreenPos({room.low.x, plus.high.y});
    return adds;
}

}  // namespace runnel::viewer
