#include "viewer/session/view_state.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/render/view.hpp"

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
    brush_radius = sketch.brush->radius.value_or(suiting);
    brush_value = sketch.brush->value;
}

void ViewState::show(const SketchRun& simulation, const std::string& name) {
    const Sketch& sketch = simulation.sketch();
    has_sketch_range = name == sketch.view.field;
    settings = has_sketch_range ? default_view_settings(simulation) : ViewSettings{};
    field = require_named(sketch.fields, name, "field");
    if (sketch.view.cells_are_pixels && field.type.components == 4) settings.colormap = rgb_colors;
    particles = has_sketch_range && sketch.view.particles;
    follow(simulation);
    paints = paintable && !orbits();
}

void ViewState::follow(const SketchRun& simulation) {
    const Sketch& sketch = simulation.sketch();
    size = size_of(simulation, field.name);
    if (has_sketch_range) settings.range = default_view_settings(simulation).range;
    const int64_t slices = size.at(settings.slice_axis);
    settings.slice = std::clamp<int64_t>(settings.slice.value_or(slices / 2), 0,
                                         std::max<int64_t>(0, slices - 1));
    paintable = sketch.brush && particles == sketch.view.particles &&
                size == size_of(simulation, sketch.brush->pass.writes.front());
    if (!sketch.controls.mouse_params.empty())
        paintable = size == size_of(simulation, sketch.view.field);
}

void ViewState::follow_edit(const SketchRun& simulation, const ViewSpec& before) {
    const ViewSpec& view = simulation.sketch().view;
    const FieldSpec* edited = find_named(simulation.sketch().fields, field.name);
    const bool same_field = edited != nullptr && edited->type.glsl == field.type.glsl &&
                            edited->shape.size() == field.shape.size();
    if (!same_field || view.field != before.field || view.particles != before.particles ||
        view.volume != before.volume || view.colormap != before.colormap) {
        *this = ViewState(simulation);
        return;
    }
    field = *edited;
    follow(simulation);
}

void ViewState::toggle_log_scale() {
    if (particles) return;
    settings.log_scale = !settings.log_scale;
    if (settings.range && std::ranges::min(*settings.range) <= 0) settings.range.reset();
    has_sketch_range = false;
}

std::string ViewState::label() const {
    if (particles) return "density";
    if (is_complex(field.type.dtype)) {
        if (!settings.component) return "|" + field.name + "|";
        return format_text("{} {}", *settings.component == 0 ? "Re" : "Im", field.name);
    }
    if (settings.component) return format_text("{}.{}", field.name, "xyzw"[*settings.component]);
    return field.type.components > 1 ? "|" + field.name + "|" : field.name;
}

}  // namespace runnel::viewer
