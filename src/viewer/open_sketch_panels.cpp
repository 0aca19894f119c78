// The panels that show an open sketch.
#include <cmath>

#include "bench/backend_race.hpp"
#include "viewer/open_sketch.hpp"

namespace runnel::viewer {

bool OpenSketch::draw_controls(bool editing, PresetPicker& presets) {
    const Sketch& sketch = player.sketch();
    heading(sketch.title.empty() ? short_name_of(player.launch().sketch) : sketch.title);
    if (!sketch.description.empty()) wrapped_text(sketch.description);
    ImGui::Spacing();
    const bool edits =
        files.is_editable()
            ? button("Edit", "Show or hide the code (E)", shared_width(2), editing)
            : button("Edit a copy", "Copy it into the current folder, and edit that (E)",
                     shared_width(2));
    ImGui::SameLine();
    bool debug = player.launch().debug;
    if (checkbox("Debug", "printf, assert, bounds checks and a trap for NaN (D)", debug)) {
        context_.later([this, debug] { player.set_debug(debug); }, "Compiling");
    }
    presets.draw(player);
    ImGui::PushID("params");
    draw_params(context_, player);
    ImGui::PopID();
    heading("View");
    draw_view_controls(context_, player, canvas);
    heading("Mouse");
    draw_brush_controls(canvas.view, sketch);
    heading("Save");
    draw_saving();
    return edits;
}

void OpenSketch::draw_saving() {
    const float third = shared_width(3);
    if (button("Picture", "The whole field as it is shown, as a PNG (Ctrl+S)", third)) {
        context_.later([this] { save_picture(context_, player, canvas); });
    }
    ImGui::SameLine();
    if (button("Screenshot", "The window, as a PNG (Ctrl+Shift+S)", third))
        context_.wants_screenshot = true;
    ImGui::SameLine();
    if (button("Field...", "The values of the field that is shown", third))
        ImGui::OpenPopup("formats");
    if (ImGui::BeginPopup("formats")) {
        const FieldSpec& field = canvas.view.field;
        const size_t axes = field.shape.size() + (field.type.components > 1 ? 1 : 0);
        std::vector<std::string> extensions{".npy"};
        if (axes <= 2 && !is_complex(field.type.dtype)) extensions.emplace_back(".csv");
        if (axes == 2 && is_integer(field.type.dtype)) extensions.emplace_back(".rle");
        if (canvas.view.particles && field.type.components < 4) extensions.emplace_back(".xyz");
        for (const std::string& extension : extensions) {
            if (ImGui::Selectable((field.name + " as " + extension).c_str())) {
                context_.later([this, name = field.name, extension] {
                    save_field(context_, player, name, extension);
                });
            }
            mark(extension);
        }
        ImGui::EndPopup();
    }
    const float half = shared_width(2);
    if (button("Checkpoint", "All that is needed to go on; drop the file here to open it", half))
        context_.later([this] { save_checkpoint(context_, player); });
    ImGui::SameLine();
    if (button("Record", "Start or stop an MP4 video of the field", half, recorder_.recording())) {
        context_.later(
            [this] { recorder_.recording() ? recorder_.stop() : recorder_.start(player, canvas); });
    }
    if (button("Copy as command", "The `runnel run` line for these settings (Ctrl+C)",
               shared_width(1))) {
        context_.later([this] { copy_command(context_, player); });
    }
}

void OpenSketch::draw_timing(Box box, Ceilings& ceilings) {
    // A narrow window drops the chart of the passes, and then that of the metrics.
    const float chart_width = scaled(200);
    const bool has_chart = box.width() >= scaled(270) + chart_width;
    panel("speed", box.cut_left(has_chart ? scaled(270) : box.width()),
          [&] { draw_speed(context_, player, monitor, ceilings); });
    if (monitor.metrics().empty()) return panel("passes", box, [&] { draw_pass_times(monitor); });
    if (box.width() >= 2 * chart_width) {
        panel("passes", box.cut_left(std::round(box.width() * 0.46F)),
              [&] { draw_pass_times(monitor); });
    }
    panel("metrics", box, [&] { draw_metrics(monitor.metrics(), plotted_metric_); });
}

void OpenSketch::draw_race(const Box& box, Worker& worker) {
    const Race::Words words{
        "The back ends on " + short_name_of(player.launch().sketch),
        "From its own start, at several sizes. Errors are differences from compute.", "cells"};
    race.draw(box, worker, words, [&]() -> Worker::Job {
        return [sketch = player.sketch(), params = player.simulation().params()](
                   Device& device, const Worker::Report& report) {
            bench::race_sketch(device, sketch, params, report);
        };
    });
}

}  // namespace runnel::viewer
