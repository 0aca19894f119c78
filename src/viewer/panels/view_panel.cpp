#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/colormaps.hpp"
#include "viewer/panels/panels.hpp"

namespace runnel::viewer {
namespace {

void draw_component(ViewState& look) {
    std::vector<std::string> parts{"magnitude", "x", "y", "z", "w"};
    parts.resize(look.field.type.components + 1);
    std::optional<int>& component = look.settings.component;
    begin_row("Component");
    if (const auto picked = combo("component", parts, parts.at(component.value_or(-1) + 1))) {
        component = *picked == 0 ? std::nullopt : std::optional(static_cast<int>(*picked) - 1);
    }
    if (look.field.shape.size() == 1 || look.orbits()) return;
    begin_row("");
    checkbox("Arrows", "Scaled to the longest in view", look.arrows);
}

void draw_third_axis(ViewState& look) {
    static const std::vector<std::string> ways{"slice across x", "slice across y", "slice across z",
                                               "volume"};
    ViewSettings& settings = look.settings;
    begin_row("Show");
    if (const auto picked =
            combo("show", ways, ways.at(settings.volume ? 3 : settings.slice_axis))) {
        settings.volume = *picked == 3;
        if (!settings.volume) settings.slice_axis = static_cast<int>(*picked);
        settings.slice = look.size.at(settings.slice_axis) / 2;
        look.paints = !settings.volume;
    }
    if (settings.volume) {
        begin_row("Opacity");
        ImGui::SliderFloat("##opacity", &settings.opacity, 1, 1000, "%.3g",
                           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
        return;
    }
    const int64_t first = 0;
    const int64_t last = std::max<int64_t>(0, look.size.at(settings.slice_axis) - 1);
    int64_t slice = settings.slice.value_or(0);
    begin_row("Slice");
    ImGui::SliderScalar("##slice", ImGuiDataType_S64, &slice, &first, &last, "%lld",
                        ImGuiSliderFlags_AlwaysClamp);
    mark("slice");
    settings.slice = slice;
}

void draw_range_ends(ViewerContext& desk, ViewState& look, const ValueRange& shown) {
    ViewSettings& settings = look.settings;
    begin_row("Range", "Typing a value fixes the range");
    const float width = shared_width(2);
    for (const size_t end : {0, 1}) {
        if (end == 1) ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        ValueRange range = settings.range.value_or(shown);
        const auto typed = text_field(end == 0 ? "low" : "high", format_text("{:.4g}", range[end]));
        if (!typed) continue;
        range[end] = parse_number(trim(*typed)).value_or(NAN);
        if (!std::isfinite(range[end]) || (settings.log_scale && range[end] <= 0)) {
            desk.show_error(format_text("an end of the range is a number{}, not '{}'",
                                        settings.log_scale ? " above 0 on a log scale" : "",
                                        *typed));
            continue;
        }
        settings.range = range;
        look.has_sketch_range = false;
    }
}

void draw_range(ViewerContext& desk, ViewState& look, const ValueRange& shown) {
    draw_range_ends(desk, look, shown);
    begin_row("");
    bool automatic = !look.settings.range;
    if (checkbox("Auto", "The range follows the data", automatic)) {
        look.settings.range = automatic ? std::nullopt : std::optional(shown);
        look.has_sketch_range = false;
    }
    ImGui::SameLine();
    bool log_scale = look.settings.log_scale;
    if (checkbox("Log", "Values at or below 0 get the lowest colour (L)", log_scale)) {
        desk.later([&look] { look.toggle_log_scale(); });
    }
}

}  // namespace

void draw_view_controls(ViewerContext& desk, Player& player, Canvas& canvas) {
    ViewState& look = canvas.look;
    std::vector<std::string> fields;
    for (const FieldSpec& field : player.sketch().fields) {
        if (!field.type.is_array) fields.push_back(field.name);
    }
    begin_row("Field");
    ImGui::SetNextItemWidth(shared_width(1) - scaled(48));
    if (const auto picked = combo("field", fields, look.field.name)) {
        desk.later(
            [&look, &player, name = fields[*picked]] { look.show(player.simulation(), name); });
    }
    tooltip(look.field.doc);
    ImGui::SameLine();
    if (button("Fit", "Show all of it (F)", shared_width(1))) canvas.fit();
    if (look.field.type.components > 1 && !look.particles && !look.shows_rgb())
        draw_component(look);
    if (look.field.shape.size() == 3) draw_third_axis(look);

    std::vector<std::string> maps = colormap_names();
    if (look.field.type.components >= 3 && !look.orbits()) maps.emplace_back(rgb_colors);
    begin_row("Colours");
    if (const auto picked = combo("colormap", maps, look.settings.colormap))
        look.settings.colormap = maps[*picked];
    if (!look.particles) draw_range(desk, look, canvas.range());
}

void draw_brush_controls(ViewState& look, const Sketch& sketch) {
    if (sketch.is_shadertoy) return wrapped_text("Dragging on the picture sets iMouse.");
    if (!look.paintable) return wrapped_text("The sketch has no brush for what is shown.");
    begin_row("Drag to");
    const float half = shared_width(2);
    if (button("Paint", "With Shift, erase (P)", half, look.paints)) look.paints = true;
    ImGui::SameLine();
    if (button("Move", "The right button always moves the view (M)", half, !look.paints))
        look.paints = false;

    begin_row("Brush", "Drag a number to change it, or double-click to type");
    ImGui::SetNextItemWidth(half);
    ImGui::DragScalar("##radius", ImGuiDataType_Double, &look.brush_radius,
                      static_cast<float>(look.brush_radius / 100), nullptr, nullptr, "radius %.3g");
    look.brush_radius = std::max(look.brush_radius, look.particles ? 1e-30 : 0.5);
    mark("radius");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(half);
    ImGui::DragScalar("##value", ImGuiDataType_Double, &look.brush_value, 0.01F, nullptr, nullptr,
                      "value %.3g");
    mark("value");
}

}  // namespace runnel::viewer
