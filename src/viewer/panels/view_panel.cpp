#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/colormaps.hpp"
#include "viewer/panels/panels.hpp"
#include "viewer/panels/volume_controls.hpp"

namespace runnel::viewer {
namespace {

void draw_component(ViewState& view) {
    std::vector<std::string> parts{"magnitude", "x", "y", "z", "w"};
    parts.resize(view.field.type.components + 1);
    const bool is_number = is_complex(view.field.type.dtype);
    if (is_number) parts = {"magnitude", "real", "imaginary"};
    if (view.shows_curve()) parts[0] = "all";
    std::optional<int>& component = view.settings.component;
    begin_row("Component");
    if (const auto picked = combo("component", parts, parts.at(component.value_or(-1) + 1))) {
        component = *picked == 0 ? std::nullopt : std::optional(static_cast<int>(*picked) - 1);
    }
    if (is_number || view.field.shape.size() == 1 || view.orbits() || view.shows_markers() ||
        view.shows_color_function())
        return;
    begin_row("");
    checkbox("Arrows", "Scaled to the longest in view", view.arrows);
}

void draw_one_axis(ViewState& view) {
    const std::vector<std::string> ways{"curve", "strip"};
    begin_row("Show");
    if (const auto picked = combo("show", ways, ways.at(view.settings.curve ? 0 : 1)))
        view.settings.curve = *picked == 0;
}

/// What the sketch's `[view]` adds to the plain picture.
void draw_sketch_looks(ViewState& view) {
    ViewSettings& settings = view.settings;
    if (view.has_color_function && !settings.volume) {
        begin_row("");
        checkbox("Colour function", "The sketch's own code colours each pixel",
                 settings.color_function);
    }
    if (!view.has_markers) return;
    begin_row("Particles");
    checkbox("Markers", view.particles ? "Otherwise they glow" : "Draw them over the field",
             settings.markers);
    if (!settings.markers) return;
    begin_row("Size", "Multiplies the markers' radii");
    slider("marker_scale", settings.marker_scale, 0.1F, 10, {.log = true, .format = "x %.2f"});
}

void draw_third_axis(ViewState& view, const ValueRange& shown) {
    static const std::vector<std::string> ways{"slice across x", "slice across y", "slice across z",
                                               "volume"};
    ViewSettings& settings = view.settings;
    begin_row("Show");
    if (const auto picked =
            combo("show", ways, ways.at(settings.volume ? 3 : settings.slice_axis))) {
        settings.volume = *picked == 3;
        if (!settings.volume) settings.slice_axis = static_cast<int>(*picked);
        settings.slice = view.size.at(settings.slice_axis) / 2;
        view.paints = !settings.volume;
    }
    if (settings.volume) return draw_volume_controls(view, shown);
    int64_t slice = settings.slice.value_or(0);
    begin_row("Slice");
    slider("slice", slice, 0, std::max<int64_t>(0, view.size.at(settings.slice_axis) - 1));
    settings.slice = slice;
}

void draw_range_ends(ViewerContext& context, ViewState& view, const ValueRange& shown) {
    ViewSettings& settings = view.settings;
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
            context.show_error(format_text("an end of the range is a number{}, not '{}'",
                                           settings.log_scale ? " above 0 on a log scale" : "",
                                           *typed));
            continue;
        }
        settings.range = range;
        view.has_sketch_range = false;
    }
}

void draw_range(ViewerContext& context, ViewState& view, const ValueRange& shown) {
    draw_range_ends(context, view, shown);
    begin_row("");
    bool automatic = view.has_automatic_range();
    if (checkbox("Auto", "The range follows the data", automatic)) {
        view.settings.range = automatic ? std::nullopt : std::optional(shown);
        view.settings.rgb_follows_data = automatic;
        view.has_sketch_range = false;
    }
    ImGui::SameLine();
    bool log_scale = view.settings.log_scale;
    if (checkbox("Log", "Values at or below 0 get the lowest colour (L)", log_scale)) {
        context.later([&view] { view.toggle_log_scale(); });
    }
}

void draw_colormap_choice(ViewState& view) {
    std::vector<std::string> maps = colormap_names();
    if (view.field.type.components >= 3 && !view.orbits()) maps.emplace_back(rgb_colors);
    begin_row("Colours");
    if (const auto picked = combo("colormap", maps, view.settings.colormap))
        view.settings.colormap = maps[*picked];
}

}  // namespace

void draw_view_controls(ViewerContext& context, Player& player, Canvas& canvas) {
    ViewState& view = canvas.view;
    std::vector<std::string> fields;
    for (const FieldSpec& field : player.sketch().fields) {
        if (!field.type.is_array && !field.is_scratch) fields.push_back(field.name);
    }
    begin_row("Field");
    ImGui::SetNextItemWidth(shared_width(1) - scaled(48));
    if (const auto picked = combo("field", fields, view.field.name)) {
        context.later(
            [&view, &player, name = fields[*picked]] { view.show(player.simulation(), name); });
    }
    tooltip(view.field.doc);
    ImGui::SameLine();
    if (button("Fit", "Show all of it (F)", shared_width(1))) canvas.fit();
    if (as_real_parts(view.field.type).components > 1 && !view.particles && !view.shows_rgb() &&
        (!view.shows_color_function() || view.color_function_maps))
        draw_component(view);
    if (view.field.shape.size() == 3) draw_third_axis(view, canvas.range());
    if (view.field.shape.size() == 1 && !view.particles) draw_one_axis(view);
    draw_sketch_looks(view);
    if (view.shows_color_function() && !view.color_function_maps) return;

    if (!view.shows_curve()) draw_colormap_choice(view);
    if (!view.particles) draw_range(context, view, canvas.range());
}

void draw_brush_controls(ViewState& view, const Sketch& sketch) {
    if (!sketch.controls.mouse_params.empty())
        return wrapped_text("Dragging on the picture sets iMouse.");
    if (!view.paintable && sketch.controls.takes_pointer())
        return wrapped_text(controls_help(sketch.controls));
    if (!view.paintable) return wrapped_text("The sketch has no brush for what is shown.");
    begin_row("Drag to");
    const float half = shared_width(2);
    if (button("Paint", "With Shift, erase (P)", half, view.paints)) view.paints = true;
    ImGui::SameLine();
    if (button("Move", "The right button always moves the view (M)", half, !view.paints))
        view.paints = false;

    begin_row("Brush", "Drag a number to change it, or double-click to type");
    ImGui::SetNextItemWidth(half);
    ImGui::DragScalar("##radius", ImGuiDataType_Double, &view.brush_radius,
                      static_cast<float>(view.brush_radius / 100), nullptr, nullptr, "radius %.3g");
    view.brush_radius =
        std::max(view.brush_radius, view.particles || view.paints_markers ? 1e-30 : 0.5);
    mark("radius");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(half);
    ImGui::DragScalar("##value", ImGuiDataType_Double, &view.brush_value, 0.01F, nullptr, nullptr,
                      "value %.3g");
    mark("value");
}

}  // namespace runnel::viewer
