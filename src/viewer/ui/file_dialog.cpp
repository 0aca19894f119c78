#include "viewer/ui/file_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "viewer/ui/status.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {
namespace {

namespace fs = std::filesystem;

std::string home_folder() {
    const char* home = std::getenv("HOME");
    return home != nullptr ? home : "";
}

/// The absolute path, with no "..", and no slash at its end.
fs::path tidy_path(const fs::path& path) {
    std::error_code ignored;
    const fs::path normal = fs::absolute(path, ignored).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

void draw_entry_icon(ImVec2 corner, bool is_folder, ImU32 tint) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) {
        return ImVec2{corner.x + scaled(x), corner.y + scaled(y)};
    };
    if (!is_folder) return drawing.AddRect(at(2, 2), at(12, 15), tint, scaled(1), 0, scaled(1));
    drawing.AddRectFilled(at(0, 3), at(6, 7), tint, scaled(1));
    drawing.AddRectFilled(at(0, 5), at(14, 14), tint, scaled(1));
}

}  // namespace

fs::path expand_home(const std::string& path) {
    const bool is_in_home = (path == "~" || path.starts_with("~/")) && !home_folder().empty();
    return is_in_home ? home_folder() + path.substr(1) : path;
}

std::string abbreviate_home(const std::string& path) {
    const std::string home = home_folder();
    const bool is_in_home = home.size() > 1 && (path == home || path.starts_with(home + "/"));
    return is_in_home ? "~" + path.substr(home.size()) : path;
}

void FileDialog::show(Request request) {
    request_ = std::move(request);
    if (request_.action.empty()) request_.action = request_.mode == Mode::open ? "Open" : "Save";
    if (!request_.folder.empty()) folder_ = request_.folder;
    shown_ = true;
    lists_all_ = false;
    name_ = request_.name;
    enter(folder_.empty() ? "." : folder_);
}

void FileDialog::enter(const fs::path& folder) {
    folder_ = tidy_path(folder);
    entries_.clear();
    filter_.clear();
    problem_.clear();
    focuses_name_ = scrolls_to_top_ = true;
    std::error_code error;
    for (fs::directory_iterator item(folder_, error), end; !error && item != end;
         item.increment(error)) {
        std::error_code ignored;
        const bool is_folder = item->is_directory(ignored);
        const bool opens =
            !is_folder || (request_.opens_folder && request_.opens_folder(item->path()));
        entries_.push_back({item->path().filename(), is_folder, opens});
    }
    if (error) problem_ = "This folder cannot be read: " + error.message();
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
        return std::pair(!entry.is_folder, lower_case(entry.name));
    });
}

bool FileDialog::lists(const Entry& entry) const {
    const std::string name = lower_case(entry.name);
    if (name.find(filter_) == std::string::npos) return false;
    if (lists_all_) return true;
    if (name.starts_with('.') && !filter_.starts_with('.')) return false;
    return entry.is_folder || request_.extensions.empty() ||
           std::ranges::any_of(request_.extensions,
                               [&](const std::string& end) { return name.ends_with(end); });
}

void FileDialog::choose(const fs::path& path) {
    try {
        request_.on_chosen(path);
        shown_ = false;
    } catch (const std::exception& error) {
        problem_ = error.what();
    }
}

void FileDialog::accept() {
    focuses_name_ = true;
    std::error_code ignored;
    fs::path path = tidy_path(folder_ / expand_home(name_));
    // Blanks around a pasted path are no part of it, unless a file really has them.
    if (!fs::exists(path, ignored))
        path = tidy_path(folder_ / expand_home(std::string(trim(name_))));
    const bool is_folder = fs::is_directory(path, ignored);
    const bool opens = is_folder && request_.opens_folder && request_.opens_folder(path);
    const bool saves = request_.mode == Mode::save;
    const bool wants_to_enter = is_folder && (name_.ends_with('/') || name_.ends_with(".."));
    const std::string shown_name = path.filename();

    if (trim(name_).empty()) {
        if (opens && !saves) return choose(path);
        problem_ = saves ? "Type a name." : "Choose a file.";
    } else if (wants_to_enter || (is_folder && !opens && !(saves && fs::is_empty(path, ignored)))) {
        name_ = saves ? request_.name : "";
        enter(path);
    } else if (!saves) {
        if (fs::exists(path, ignored)) return choose(path);
        problem_ = format_text("There is no {}.", abbreviate_home(path));
    } else if (opens || (!is_folder && is_taken(path))) {
        problem_ = format_text("{} already exists; choose another name.", shown_name);
    } else {
        choose(path);
    }
}

void FileDialog::draw_folder_bar(float width) {
    const float end = ImGui::GetCursorPosX() + width;
    if (button("Up", "The folder that holds this one")) enter(folder_.parent_path());
    ImGui::SameLine();
    if (button("Home", "") && !home_folder().empty()) enter(home_folder());
    ImGui::SameLine();
    if (button("Current", "The folder that Runnel was started in")) enter(".");
    ImGui::SameLine(0, scaled(14));
    text(elided(abbreviate_home(folder_), end - ImGui::GetCursorPosX(), true));
}

void FileDialog::draw_entries(float width) {
    std::vector<const Entry*> listed_entries;
    std::vector<std::string> names;
    for (const Entry& entry : entries_) {
        if (!lists(entry)) continue;
        listed_entries.push_back(&entry);
        if (status_path() != nullptr) names.push_back(entry.name);
    }
    note_status("dialog/entries", names);

    const float height =
        std::clamp(ImGui::GetIO().DisplaySize.y - scaled(270), scaled(80), scaled(340));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, color::well);
    ImGui::BeginChild("entries", {width, height}, true);
    if (std::exchange(scrolls_to_top_, false)) ImGui::SetScrollY(0);
    if (listed_entries.empty()) text("Nothing here matches.", color::faint);
    std::optional<Entry> picked;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(listed_entries.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Entry& entry = *listed_entries[index];
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            if (list_item(
                    "entry:" + entry.name, "", entry.name == name_,
                    ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups))
                picked = entry;
            draw_entry_icon(corner, entry.is_folder,
                            entry.is_folder && entry.opens ? color::accent : color::faint);
            draw_text({corner.x + scaled(22), corner.y}, {0, 0},
                      elided(entry.name, width - scaled(56)), color::text);
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    if (!picked) return;
    const bool is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (request_.mode == Mode::save) {
        // The name that was typed stays while the user looks for a place.
        if (is_double && picked->is_folder) enter(folder_ / picked->name);
        return;
    }
    // A name such as "~" must not be read as anything else.
    name_ = picked->name == "~" ? "./~" : picked->name;
    if (is_double) accept();
}

void FileDialog::draw_name_and_buttons(float width) {
    const float start = ImGui::GetCursorPosX();
    const bool saves = request_.mode == Mode::save;
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && std::exchange(focuses_name_, false))
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(width);
    bool accepts = ImGui::InputTextWithHint(
        "##name", saves ? "A new name, or a path" : "A name, a part of one, or a path", &name_,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    mark("dialog:name");
    if (ImGui::IsItemEdited() && !accepts) {
        problem_.clear();
        const bool is_path = name_.find('/') != std::string::npos || name_ == "~" || name_ == "..";
        filter_ = saves || is_path ? "" : lower_case(trim(name_));
    }
    accepts |= !ImGui::IsWindowAppearing() && key_pressed(ImGuiKey_Enter);

    ImGui::PushTextWrapPos(start + width);
    text(problem_, color::error);
    ImGui::PopTextWrapPos();
    checkbox("All files", "Hidden files too, and those of other kinds", lists_all_);
    const float button_width = scaled(88);
    ImGui::SameLine(start + width - 2 * button_width - ImGui::GetStyle().ItemSpacing.x);
    if (button("Cancel", "", button_width) || key_pressed(ImGuiKey_Escape)) shown_ = false;
    ImGui::SameLine();
    accepts |= button(request_.action, "", button_width, true);
    mark("dialog:accept");
    if (accepts && shown_) accept();
}

void FileDialog::draw() {
    ImGui::PushID(this);
    dialog("files", shown_, [&] {
        const float width = std::min(scaled(600), ImGui::GetIO().DisplaySize.x - scaled(80));
        heading(request_.title);
        if (!request_.help.empty()) text(elided(request_.help, width), color::faint);
        ImGui::Spacing();
        draw_folder_bar(width);
        draw_entries(width);
        draw_name_and_buttons(width);
        note_status("dialog/title", request_.title);
        note_status("dialog/folder", folder_.string());
        note_status("dialog/name", name_);
        note_status("dialog/problem", problem_);
    });
    ImGui::PopID();
}

}  // namespace runnel::viewer
