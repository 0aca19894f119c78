// The pages, and how their panels share the window.
#include <algorithm>
#include <utility>

#include "runnel/core/format.hpp"
#include "viewer/app.hpp"
#include "viewer/panels/time_bar.hpp"
#include "viewer/ui/error_list.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

/// What the panels around the canvas, or around the editor, leave of it, at a scale of 100%.
constexpr float min_canvas_width = 300;
constexpr float min_canvas_height = 140;

std::string errors_heading(size_t count) {
    return count == 1 ? "Error" : format_text("{} errors", count);
}

}  // namespace

void App::draw() {
    // An error that is new opens its panel again.
    if (std::exchange(shown_errors_, context_.errors()) != context_.errors() &&
        !context_.errors().empty())
        layout_[Pane::messages].collapsed = false;
    Box box{{0, 0}, ImGui::GetIO().DisplaySize};
    if (canvas_only_) {
        draw_canvas_alone(box);
    } else {
        draw_top_bar(box);
        draw_status_bar(box);
        draw_page(box);
    }
    note_status("canvas_only", canvas_only_);
    draw_help(shortcuts_, shows_help_);
    editor_.finish_input();
    file_dialog_.draw();
    editor_.draw_quit_question();
    if (sketch_) presets_.draw_dialog(sketch_->player);
    remember_sketch();
    remember_window();
}

void App::draw_page(Box box) {
    if (page_ == Page::simulation)
        return editing() ? draw_editing_page(box) : draw_simulation_page(box);
    draw_messages(box, scaled(min_canvas_height), page_ == Page::inspector);
    if (page_ == Page::matrix) matrix_.draw(box, worker_);
    if (page_ == Page::backends && sketch_) sketch_->draw_race(box, worker_);
    if (page_ == Page::inspector) draw_inspector_page(box);
}

void App::draw_simulation_page(Box box) {
    const float canvas_width = scaled(min_canvas_width);
    const float canvas_height = scaled(min_canvas_height + time_bar_height);
    if (sketch_) {
        // The gallery gives way to the controls, and the timing to the messages.
        draw_controls(layout_.cut(Pane::controls, box, canvas_width + scaled(20)));
        draw_timing(box, canvas_height + (has_messages() ? layout_.max_room(Pane::messages) : 0));
    }
    if (const std::optional<Box> side = layout_.cut(Pane::gallery, box, canvas_width)) {
        panel("gallery", *side, [&] {
            const std::string current = sketch_ ? sketch_->player.launch().sketch : "";
            if (const auto wanted = gallery_.draw(
                    current, [&] { new_sketch(); }, [&] { new_shader(); }))
                open_path(*wanted);
        });
    }
    draw_messages(box, canvas_height);
    draw_canvas_and_time(box);
}

void App::draw_editing_page(Box box) {
    Box code = layout_.cut(Pane::editor, box, scaled(min_canvas_width + 40)).value_or(Box{});
    if (sketch_) {
        draw_controls(
            layout_.cut(Pane::editor_controls, box, scaled(min_canvas_height + time_bar_height)));
    }
    draw_canvas_and_time(box);
    const float code_height = scaled(2 * min_canvas_height);
    if (sketch_ && !has_messages()) draw_timing(code, code_height);
    draw_messages(code, scaled(min_canvas_height));
    const SketchRun* simulation = sketch_ && !broken_ ? &sketch_->player.simulation() : nullptr;
    panel("editor", code, [&] { editor_.draw(*editable_files(), simulation); });
}

void App::draw_inspector_page(const Box& box) {
    if (sketch_) sketch_->inspector().draw(box, sketch_->monitor);
}

void App::draw_controls(const std::optional<Box>& box) {
    if (!box) return;
    panel("controls", *box, [&] {
        if (sketch_->draw_controls(editing(), presets_)) toggle_editor();
    });
}

void App::draw_timing(Box& box, float keep) {
    if (const std::optional<Box> part = layout_.cut(Pane::timing, box, keep))
        sketch_->draw_timing(*part, ceilings_);
}

void App::draw_canvas_and_time(Box box) {
    if (sketch_) {
        bar_panel("time", box.cut_bottom(scaled(time_bar_height)),
                  [&] { draw_time_bar(context_, sketch_->player); });
    }
    draw_canvas(box);
}

void App::draw_canvas(const Box& box) {
    panel("canvas", box, [&] {
        if (sketch_) {
            sketch_->canvas.draw();
        } else if (context_.activity().empty()) {
            draw_text(box.middle(), {0.5, 0.5},
                      broken_ ? "The sketch starts once its files are fixed."
                              : "Pick a sketch on the left, or drop one here.");
        }
        if (!context_.activity().empty()) {
            draw_label({box.low.x + scaled(14), box.low.y + scaled(12)}, {0, 0},
                       context_.activity() + "...");
            note_status("badge", context_.activity());
        }
        if (canvas_only_ && !context_.notice().empty()) {
            draw_label({box.low.x + scaled(14), box.high.y - scaled(12)}, {0, 1},
                       elided(context_.notice(), box.width() - scaled(28)));
        }
    });
}

void App::draw_canvas_alone(Box box) {
    draw_messages(box, scaled(min_canvas_height), false);
    draw_canvas(box);
    // The way out shows only when the mouse comes near, so that it spoils no picture.
    const ImVec2 mouse = ImGui::GetMousePos();
    if (!ImGui::IsMousePosValid() || mouse.y > scaled(64)) return;
    overlay("way out", {box.middle().x, scaled(8)}, {0.5, 0}, [&] {
        if (button("Show the panels", "Esc or F11")) toggle_canvas_only();
    });
}

void App::toggle_canvas_only() {
    canvas_only_ = !canvas_only_;
    page_ = Page::simulation;
    context_.notify(canvas_only_ ? "Esc brings the panels back" : "");
}

bool App::has_messages() const {
    return !context_.errors().empty() || !context_.printed.lines().empty();
}

void App::draw_messages(Box& box, float keep, bool with_printed) {
    const std::vector<ListedError> errors = list_errors(context_.errors());
    const bool prints = with_printed && !context_.printed.lines().empty();
    if (errors.empty() && !prints) return;
    const std::string summary =
        errors.empty() ? "printf"
                       : format_text("{}: {}", errors_heading(errors.size()), errors[0].message);
    std::optional<Box> part = layout_.cut(Pane::messages, box, keep, summary,
                                          errors.empty() ? color::faint : color::error);
    if (!part) return;
    if (prints) {
        const float width = errors.empty() ? part->width() : std::round(0.45F * part->width());
        panel("printed", part->cut_right(width), [&] { context_.printed.draw(); });
    }
    if (!errors.empty()) panel("errors", *part, [&] { draw_errors(errors); });
}

void App::draw_errors(const std::vector<ListedError>& errors) {
    ImGui::AlignTextToFramePadding();
    heading(errors_heading(errors.size()));
    ImGui::SameLine(0, scaled(16));
    if (button("Copy", ""))
        context_.window.copy_text(format_text("{}", fmt::join(context_.errors(), "\n")));
    ImGui::SameLine();
    if (button("Dismiss", canvas_only_ ? "" : "Esc")) context_.dismiss_errors();
    const auto placed =
        std::ranges::find_if(errors, [](const auto& error) { return error.origin.has_value(); });
    std::optional<Origin> wanted;
    if (editable_files() != nullptr && placed != errors.end()) {
        ImGui::SameLine();
        if (button("Go to line", "F8, or click an error")) wanted = placed->origin;
    }
    if (auto clicked = draw_error_list(errors, editable_files() != nullptr))
        wanted = std::move(clicked);
    if (!wanted) return;
    if (editor_.jump_to(*wanted, *editable_files())) {
        page_ = Page::simulation;
        canvas_only_ = false;
    } else {
        context_.notify("The editor cannot open " + wanted->file);
    }
}

}  // namespace runnel::viewer
