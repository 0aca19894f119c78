#include "viewer/ui/error_list.hpp"

#include <algorithm>
#include <filesystem>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "viewer/ui/status.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {
namespace {

void draw_error_text(const ListedError& error) {
    ImGui::BeginGroup();
    if (error.origin) {
        text(elided(error.place(), shared_width(2), true), color::accent);
        ImGui::SameLine();
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, scaled(1)});
    wrapped_text(error.message, color::error);
    ImGui::PushFont(code_font());
    if (!error.details.empty()) wrapped_text(error.details);
    ImGui::PopFont();
    ImGui::PopStyleVar();
    ImGui::EndGroup();
}

}  // namespace

std::string ListedError::place() const {
    if (!origin) return {};
    return format_text("{}:{}", std::filesystem::path(origin->file).filename().string(),
                       origin->line);
}

std::vector<ListedError> list_errors(const std::vector<std::string>& messages) {
    constexpr std::string_view label = ": error: ";
    std::vector<ListedError> errors;
    for (const std::string& message : messages) {
        const size_t first = errors.size();
        for (const std::string_view line : split(message, '\n')) {
            // An indented line is quoted code, whatever it says.
            const std::optional<Origin> origin =
                line.starts_with("  ") ? std::nullopt : origin_of(line);
            if (origin || errors.size() == first) {
                const size_t start = origin ? line.find(label) + label.size() : 0;
                errors.push_back({origin, std::string(line.substr(start))});
            } else if (!line.empty()) {
                std::string& details = errors.back().details;
                details += format_text("{}{}", details.empty() ? "" : "\n", line);
            }
        }
    }
    return errors;
}

std::optional<Origin> draw_error_list(const std::vector<ListedError>& errors, bool clickable) {
    std::optional<Origin> clicked;
    std::vector<std::string> places;
    ImGui::BeginChild("list");
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    for (const ListedError& error : errors) {
        const Box room = remaining_box();
        // The row's height is known only once its text is drawn, so its background comes later.
        drawing.ChannelsSplit(2);
        drawing.ChannelsSetCurrent(1);
        draw_error_text(error);
        const Box row{room.low, {room.high.x, ImGui::GetItemRectMax().y}};
        mark(format_text("error:{}", places.size()), row);
        places.push_back(error.place());
        drawing.ChannelsSetCurrent(0);
        if (clickable && error.origin && ImGui::IsWindowHovered() &&
            ImGui::IsMouseHoveringRect(row.low, row.high)) {
            drawing.AddRectFilled(row.low, row.high, color::raised, scaled(3));
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
            const ImVec2 drag = ImGui::GetMouseDragDelta();
            if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && drag.x == 0 && drag.y == 0)
                clicked = error.origin;
        }
        drawing.ChannelsMerge();
    }
    ImGui::EndChild();
    note_status("error_places", places);
    return clicked;
}

}  // namespace runnel::viewer
