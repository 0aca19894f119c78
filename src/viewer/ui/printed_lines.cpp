#include "viewer/ui/printed_lines.hpp"

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {
namespace {

constexpr int64_t kept_lines = 1000;

/// A panel narrower than this, at a scale of 100%, leaves out the file and line.
constexpr float narrow_width = 480;

/// The line without its file's folders, which would push the message out of sight.
std::string shortened(const std::string& line, bool is_narrow) {
    const size_t step = line.find(": step ");
    if (is_narrow && step != std::string::npos) return line.substr(step + 2);
    return line.substr(line.rfind('/', step) + 1);
}

}  // namespace

void PrintedLines::collect() {
    for (const std::string& line : log_->lines) lines_.push_back(replace_all(line, "\n", " "));
    log_->lines.clear();
    log_->room = kept_lines;
    for (; std::ssize(lines_) > kept_lines; ++log_->dropped) lines_.pop_front();
}

void PrintedLines::clear() {
    lines_.clear();
    log_->dropped = 0;
}

void PrintedLines::draw() {
    ImGui::AlignTextToFramePadding();
    heading("printf");
    ImGui::SameLine(0, scaled(16));
    if (button("Clear", "")) clear();
    if (dropped() > 0) {
        ImGui::SameLine();
        text(format_text("{} dropped", dropped()), color::faint);
    }
    ImGui::BeginChild("lines", {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PushFont(code_font());
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    const bool is_narrow = ImGui::GetWindowWidth() < scaled(narrow_width);
    const bool follows = ImGui::GetScrollY() >= ImGui::GetScrollMaxY();
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines_.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            text(shortened(lines_[index], is_narrow));
        }
    }
    if (follows) ImGui::SetScrollHereY(1);
    ImGui::PopStyleVar();
    ImGui::PopFont();
    ImGui::EndChild();
}

}  // namespace runnel::viewer
