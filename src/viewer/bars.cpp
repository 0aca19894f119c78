// The bars at the top and the bottom of the window.
#include <algorithm>

#include "runnel/compute/device_choice.hpp"
#include "runnel/core/format.hpp"
#include "viewer/app.hpp"

namespace runnel::viewer {
namespace {

/// A square button that shows the four corners of a frame.
bool canvas_only_button() {
    const float side = ImGui::GetFrameHeight();
    const bool pressed = button("##canvas only", "Show only the canvas (F11)", side);
    mark("Canvas only");
    const Box frame = Box{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}.inset(scaled(6));
    const float arm = scaled(4);
    const float thickness = std::max(1.0F, scaled(1.4F));
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    for (const bool is_left : {true, false}) {
        for (const bool is_top : {true, false}) {
            for (const ImVec2 size : {ImVec2{arm, thickness}, ImVec2{thickness, arm}}) {
                const ImVec2 low{is_left ? frame.low.x : frame.high.x - size.x,
                                 is_top ? frame.low.y : frame.high.y - size.y};
                drawing.AddRectFilled(low, {low.x + size.x, low.y + size.y}, color::text);
            }
        }
    }
    return pressed;
}

}  // namespace

void App::draw_top_bar(Box& box) {
    const bool has_toolbar = sketch_ && (page_ == Page::simulation || page_ == Page::inspector);
    const float right_end = box.width() - scaled(92);
    const bool wraps = has_toolbar && toolbar_end_ > right_end - scaled(8);
    panel("top", box.cut_top(scaled(wraps ? 69 : 41)), [&] {
        menu("File", [&] { draw_file_menu(); });
        ImGui::SameLine(0, 0);
        menu("View", [&] { draw_view_menu(); });
        constexpr std::array names{"Simulation", "Matrix", "Back ends", "Inspector"};
        for (size_t index = 0; index < names.size(); ++index) {
            ImGui::SameLine(0, scaled(index == 0 ? 8 : 2));
            const auto page = static_cast<Page>(index);
            if (button(names[index], "", 0, page == page_)) page_ = page;
        }
        const float toolbar_start = ImGui::GetItemRectMax().x + scaled(20);

        ImGui::SameLine(right_end);
        if (canvas_only_button()) toggle_canvas_only();
        ImGui::SameLine(0, scaled(4));
        if (button("Help", "Keys and mouse (F1)", shared_width(1))) shows_help_ = true;
        if (!has_toolbar) return;
        if (!wraps) ImGui::SameLine(toolbar_start);
        ImGui::BeginGroup();
        draw_toolbar(context_, sketch_->player);
        ImGui::EndGroup();
        toolbar_end_ = toolbar_start + ImGui::GetItemRectSize().x;
    });
}

void App::draw_view_menu() {
    const auto toggle = [&](const std::string& label, Pane pane) {
        if (menu_item(label, "", !layout_[pane].collapsed)) layout_[pane].collapsed ^= true;
    };
    if (!editing()) toggle("Sketches", Pane::gallery);
    toggle("Controls", editing() ? Pane::editor_controls : Pane::controls);
    toggle("Timing", Pane::timing);
    if (has_messages()) toggle("Messages", Pane::messages);
    if (menu_item(editable_files() != nullptr ? "Editor" : "Edit a copy", "Ctrl+E", editing(),
                  sketch_ || broken_))
        toggle_editor();
    ImGui::Separator();
    if (menu_item("Canvas only", "F11")) toggle_canvas_only();
    if (menu_item("Reset the layout")) layout_ = {};
}

std::string App::probe() const {
    if (page_ == Page::matrix) return matrix_.probe();
    if (page_ == Page::inspector && sketch_) return sketch_->inspector().probe();
    return page_ == Page::simulation && sketch_ ? sketch_->canvas.probe() : "";
}

void App::draw_status_bar(Box& box) {
    const auto draw_contents = [&] {
        const Box room = remaining_box();
        std::string device =
            elided(device_label(context_.device.engine().capabilities()), 0.35F * room.width());
        if (simulates()) device += format_text("   {:.0f} frames/s", frames_per_second_);
        draw_text({room.high.x, room.low.y}, {1, 0}, device);
        const float width = room.width() - ImGui::CalcTextSize(device.c_str()).x - scaled(16);
        if (!probe().empty()) {
            text(elided(probe(), width));
            // After a drop the mouse is on the canvas, and the notice says where the file went.
            const float rest = width - ImGui::GetItemRectSize().x - scaled(24);
            if (!context_.notice().empty() && rest > scaled(40)) {
                ImGui::SameLine(0, scaled(24));
                text(elided(context_.notice(), rest), color::accent);
            }
        } else if (!context_.activity().empty()) {
            text(elided(context_.activity() + "...", width), color::accent);
        } else if (!context_.notice().empty()) {
            text(elided(context_.notice(), width), color::accent);
            tooltip(context_.notice());
        } else if (sketch_ && page_ == Page::simulation) {
            text(elided(sketch_->canvas.mouse_help(), width), color::faint);
        }
    };
    bar_panel("status", box.cut_bottom(scaled(26)), draw_contents);
}

}  // namespace runnel::viewer
