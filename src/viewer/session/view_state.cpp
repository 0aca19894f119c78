#include "viewer/session/view_state.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/named.hpp"
#include "runnel/render/color_function.hpp"
#include "runnel/render/view.hpp"
#include "runnel/render/view_numbers.hpp"

namespace runnel::viewer {
namespace {

CellIndex size_of(const SketchRun& simulation, const std::string& field) {
    // A set of particles shows only its live rows, so its shape is not that of its grid.
    const Shape shape = simulation.shape_of(field);
    const size_t axes = require_named(simulation.sketch().fields, field, "field").shape.size();
    CellIndex size{1, 1, 1};
    for (size_t axis = 0; axis < axes; ++axis) size.at(axis) = shape[axes - 1 - axis];
    return size;
}

}  // namespace

ViewState::ViewState(const SketchRun& simulation) {
    const Sketch& sketch = simulation.sketch();
    show(simulation, sketch.view.field);
    if (!sketch.brush) return;
    const double suiting =
        particles ? 0.1
                  : std::max(0.5, std::round(static_cast<double>(std::ranges::max(size)) / 32) / 2);
    brush_radius = suiting;
    if (paints_markers) {
        const auto [low, high] = extent_of(sketch, simulation.params(), field, 0, size[0]);
        brush_radius *= std::abs(high - low) / std::max(1.0, static_cast<double>(size[0]));
    }
    brush_radius = sketch.brush->radius.value_or(brush_radius);
    brush_value = sketch.brush->value;
}

void ViewState::show(const SketchRun& simulation, const std::string& name) {
    const Sketch& sketch = simulation.sketch();
    has_sketch_range = name == sketch.view.field;
    settings = has_sketch_range ? default_view_settings(simulation) : ViewSettings{};
    asked_ = settings;
    field = require_named(sketch.fields, name, "field");
    if (!has_sketch_range || !sketch.view.curve) settings.curve = settings.colormap != rgb_colors;
    if (!has_sketch_range || !sketch.view.volume_table) settings.volume_style.box = true;
    color_function_maps = calls_colormap(sketch);
    if (sketch.view.cells_are_pixels && field.type.components == 4) settings.colormap = rgb_colors;
    particles = has_sketch_range && sketch.view.particles;
    follow(simulation);
    paints = paintable && !orbits();
}

void ViewState::follow(const SketchRun& simulation) {
    const Sketch& sketch = simulation.sketch();
    size = size_of(simulation, field.name);
    const bool is_viewed = field.name == sketch.view.field;
    if (is_viewed) {
        const ViewSettings before = std::exchange(asked_, default_view_settings(simulation));
        const auto take_if_changed = [&](auto member) {
            if (asked_.*member != before.*member) settings.*member = asked_.*member;
        };
        if (has_sketch_range) settings.range = asked_.range;
        take_if_changed(&ViewSettings::volume_style);
        take_if_changed(&ViewSettings::opacity);
        take_if_changed(&ViewSettings::rgb_follows_data);
    }
    const bool lies_under_markers = has_markers_over(sketch, simulation.params(), field);
    has_markers = lies_under_markers || (particles && sketch.view.markers);
    has_color_function = is_viewed && sketch.view.color;
    counts_up = sketch.view.cells_are_pixels && field.shape.size() == 2 &&
                field.name != sketch.controls.keyboard_field;
    const int64_t slices = size.at(settings.slice_axis);
    settings.slice = std::clamp<int64_t>(settings.slice.value_or(slices / 2), 0,
                                         std::max<int64_t>(0, slices - 1));
    paintable = sketch.brush && particles == sketch.view.particles &&
                size == size_of(simulation, sketch.brush->pass.writes.front());
    paints_markers = sketch.brush && lies_under_markers &&
                     size_of(simulation, sketch.view.markers.value().positions) ==
                         size_of(simulation, sketch.brush->pass.writes.front());
    paintable |= paints_markers;
    if (!sketch.controls.mouse_params.empty())
        paintable = size == size_of(simulation, sketch.view.field);
}

void ViewState::follow_edit(const SketchRun& simulation, const ViewSpec& before) {
    const ViewSpec& view = simulation.sketch().view;
    const FieldSpec* edited = find_named(simulation.sketch().fields, field.name);
    const bool same_field = edited != nullptr && edited->type.glsl == field.type.glsl &&
                            edited->shape.size() == field.shape.size();
    if (!same_field || view.field != before.field || view.particles != before.particles ||
        view.volume != before.volume || view.colormap != before.colormap ||
        view.curve != before.curve) {
        *this = ViewState(simulation);
        return;
    }
    field = *edited;
    color_function_maps = calls_colormap(simulation.sketch());
    follow(simulation);
}

void ViewState::toggle_log_scale() {
    if (particles) return;
    settings.log_scale = !settings.log_scale;
    if (settings.range && std::ranges::min(*settings.range) <= 0) settings.range.reset();
    has_sketch_range = false;
}

bool ViewState::maps_colors() const {
    if (shows_color_function()) return color_function_maps;
    return !shows_rgb() && !shows_curve() && !(particles && shows_markers());
}

GridArray ViewState::cells(SketchRun& simulation) const {
    return {simulation.field(field.name).reshaped(simulation.shape_of(field.name)),
            field.type.components};
}

std::string ViewState::label() const {
    if (particles) return "density";
    if (is_complex(field.type.dtype)) {
        if (!settings.component) return "|" + field.name + "|";
        return format_text("{} {}", *settings.component == 0 ? "Re" : "Im", field.name);
    }
    if (settings.component && field.type.is_array)
        return format_text("{}[{}]", field.name, *settings.component);
    if (settings.component) return format_text("{}.{}", field.name, "xyzw"[*settings.component]);
    return field.type.components > 1 ? "|" + field.name + "|" : field.name;
}

}  // namespace runnel::viewer
