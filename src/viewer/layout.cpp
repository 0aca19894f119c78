#include <algorithm>

#include "runnel/compute/device_choice.hpp"
#include "runnel/core/format.hpp"
#include "viewer/app.hpp"

namespace runnel::viewer {

void App::draw() {
    Box box{{0, 0}, ImGui::GetIO().DisplaySize};
    panel("top", box.cut_top(scaled(41)), [&] { draw_top_bar(); });
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(12), scaled(4)});
    panel("status", box.cut_bottom(scaled(26)), [&] { draw_status_bar(); });
    ImGui::PopStyleVar();
    if (page_ == Page::simulation) {
        draw_simulation_page(box);
    } else {
        draw_errors(box);
        if (page_ == Page::matrix) matrix_.draw(box, worker_);
        if (page_ == Page::backends && sketch_) sketch_->draw_race(box, worker_);
    }
    draw_help(shortcuts_, shows_help_);
    editor_.draw_quit_question();
}

void App::draw_top_bar() {
    constexpr std::array names{"Simulation", "Matrix", "Back ends"};
    for (size_t index = 0; index < names.size(); ++index) {
        const auto page = static_cast<Page>(index);
        if (button(names[index], "", 0, page == page_)) page_ = page;
        ImGui::SameLine(0, scaled(index + 1 < names.size() ? 4 : 36));
    }
    if (sketch_ && page_ == Page::simulation) draw_toolbar(context_, sketch_->player);
    ImGui::SameLine(ImGui::GetWindowWidth() - scaled(72));
    if (button("Help", "Keys and mouse (F1)", scaled(60))) shows_help_ = true;
}

std::string App::probe() const {
    if (page_ == Page::matrix) return matrix_.probe();
    return page_ == Page::simulation && sketch_ ? sketch_->canvas.probe() : "";
}

void App::draw_status_bar() {
    Box box = remaining_box();
    std::string device = device_label(context_.device.engine().capabilities());
    if (simulates()) device += format_text("   {:.0f} frames/s", frames_per_second_);
    draw_text({box.high.x, box.low.y}, {1, 0}, device);
    box.cut_right(ImGui::CalcTextSize(device.c_str()).x + scaled(16));
    ImGui::PushClipRect(box.low, {box.high.x, box.high.y + scaled(4)}, true);
    if (!context_.activity().empty()) {
        text(context_.activity() + "...", color::accent);
    } else if (!probe().empty()) {
        text(probe());
    } else if (!context_.notice().empty()) {
        text(context_.notice(), color::accent);
        tooltip(context_.notice());
    } else if (sketch_ && page_ == Page::simulation) {
        text(sketch_->canvas.mouse_help(), color::faint);
    }
    ImGui::PopClipRect();
}

void App::draw_simulation_page(Box box) {
    if (editing()) return draw_editing_page(box);
    if (sketch_) {
        draw_controls(box.cut_right(scaled(300)));
        sketch_->draw_timing(box.cut_bottom(scaled(172)), ceilings_);
    }
    panel("gallery", box.cut_left(scaled(204)), [&] {
        if (const auto wanted = gallery_.draw(sketch_ ? sketch_->player.launch().sketch : ""))
            open_path(*wanted);
    });
    draw_errors(box);
    draw_printed(box);
    draw_canvas(box);
}

void App::draw_editing_page(Box box) {
    // The code gets room for 100 columns, and the picture the rest.
    Box side = box.cut_right(std::max(scaled(400), box.width() - scaled(810)));
    if (sketch_) draw_controls(side.cut_bottom(scaled(250)));
    draw_canvas(side);
    const bool has_messages = !context_.errors().empty() || !context_.printed.lines().empty();
    if (sketch_ && !has_messages) sketch_->draw_timing(box.cut_bottom(scaled(172)), ceilings_);
    draw_errors(box);
    draw_printed(box);
    const SketchRun* simulation = sketch_ && !broken_ ? &sketch_->player.simulation() : nullptr;
    panel("editor", box, [&] { editor_.draw(*editable_files(), simulation); });
}

void App::draw_controls(const Box& box) {
    panel("controls", box, [&] {
        if (sketch_->draw_controls(editing())) toggle_editor();
    });
}

void App::draw_printed(Box& box) {
    if (context_.printed.lines().empty()) return;
    panel("printed", box.cut_bottom(scaled(124)), [&] { context_.printed.draw(); });
}

void App::draw_canvas(const Box& box) {
    panel("canvas", box, [&] {
        if (sketch_) sketch_->canvas.draw();
        if (!context_.activity().empty()) {
            draw_label(box.middle(), {0.5, 0.5}, context_.activity() + "...");
        } else if (!sketch_ && broken_) {
            draw_text(box.middle(), {0.5, 0.5}, "The sketch starts once its files are fixed.");
        } else if (!sketch_) {
            draw_text(box.middle(), {0.5, 0.5}, "Pick a sketch on the left, or drop one here.");
        }
    });
}

void App::draw_errors(Box& box) {
    if (context_.errors().empty()) return;
    panel("errors", box.cut_bottom(scaled(124)), [&] {
        ImGui::AlignTextToFramePadding();
        heading("Error");
        ImGui::SameLine(0, scaled(16));
        if (button("Copy", ""))
            context_.window.copy_text(format_text("{}", fmt::join(context_.errors(), "\n")));
        ImGui::SameLine();
        if (button("Dismiss", "Esc")) context_.dismiss_errors();
        const auto origin =
            context_.errors().empty() ? std::nullopt : origin_of(context_.errors()[0]);
        // An error in a tab of a Shadertoy export has no file to jump to.
        std::error_code ignored;
        if (editable_files() != nullptr && origin &&
            std::filesystem::exists(origin->file, ignored)) {
            ImGui::SameLine();
            if (button("Go to line", "F8")) jump_to_error();
        }
        for (const std::string& error : context_.errors()) wrapped_text(error, color::error);
    });
}

}  // namespace runnel::viewer
