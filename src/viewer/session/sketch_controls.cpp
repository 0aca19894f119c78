#include "viewer/session/sketch_controls.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/render/view_numbers.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel::viewer {
namespace {

constexpr std::array<std::pair<int, ImGuiMouseButton>, 3> mouse_buttons{
    {{left_button_code, ImGuiMouseButton_Left},
     {right_button_code, ImGuiMouseButton_Right},
     {middle_button_code, ImGuiMouseButton_Middle}}};

/// The cells along x, y and z of the field that the sketch's `[view]` names.
CellIndex viewed_size(const SketchRun& simulation) {
    const Sketch& sketch = simulation.sketch();
    return grid_of(require_named(sketch.fields, sketch.view.field, "field"), simulation.params())
        .size;
}

double pointer_component(const SketchRun& simulation, PointerControl::Unit unit, size_t axis,
                         double place) {
    using Unit = PointerControl::Unit;
    const Sketch& sketch = simulation.sketch();
    if (sketch.view.particles) return place;
    const double cells = std::max(1.0, static_cast<double>(viewed_size(simulation).at(axis)));
    if (unit == Unit::cells) return std::clamp(place, 0.0, cells - 1);
    const double from_edge = std::clamp(place + 0.5, 0.0, cells);
    if (unit == Unit::coordinates && axis < 2) {
        const FieldSpec& field = require_named(sketch.fields, sketch.view.field, "field");
        const auto [low, high] = extent_of(sketch, simulation.params(), field,
                                           static_cast<int>(axis), static_cast<int64_t>(cells));
        return std::lerp(low, high, from_edge / cells);
    }
    if (unit == Unit::coordinates) {
        const GridSpec& grid = sketch.grid.value();
        return evaluate(grid.origin.at(axis), simulation.params()) +
               from_edge * evaluate(grid.spacing.at(axis), simulation.params());
    }
    const double pixels = axis == 1 ? cells - from_edge : from_edge;
    return unit == Unit::pixels ? pixels : pixels / cells;
}

void set_if_changed(SketchControls::Settings& settings, const SketchRun& simulation,
                    const std::string& name, double value) {
    const ParamSpec& param = require_named(simulation.sketch().params, name, "param");
    value = std::clamp(value, param.min.value_or(-HUGE_VAL), param.max.value_or(HUGE_VAL));
    if (value != simulation.params().at(name)) settings[name] = format_option(param, value);
}

}  // namespace

Pointer read_pointer(const SketchRun& simulation, const ViewState& view,
                     const std::array<double, 3>& place, bool hovered, bool held) {
    // A place in another grid would mean nothing to the sketch.
    if (view.particles != simulation.sketch().view.particles ||
        (!view.particles && view.size != viewed_size(simulation))) {
        return {};
    }
    for (size_t axis = 0; axis < place.size() && !view.orbits(); ++axis)
        hovered &= place[axis] >= -0.5 && place[axis] < static_cast<double>(view.size[axis]) - 0.5;
    Pointer pointer;
    if (hovered || held) pointer.at = place;
    if (hovered) pointer.down.insert(hover_code);
    for (const auto& [code, button] : mouse_buttons) {
        if (held && ImGui::IsMouseDown(button)) pointer.down.insert(code);
    }
    return pointer;
}

bool takes_drag(const ControlsSpec& controls) {
    return std::ranges::any_of(mouse_buttons, [&](const auto& button) {
        return controls.takes(button.first) && ImGui::IsMouseDown(button.second);
    });
}

SketchControls::Settings SketchControls::point(const SketchRun& simulation,
                                               const Pointer& pointer) {
    const ControlsSpec& controls = simulation.sketch().controls;
    for (int code = left_button_code; code <= hover_code; ++code)
        hold(controls, code, pointer.down.contains(code));
    Settings settings = refresh(simulation);
    if (!pointer.at) return settings;
    for (const PointerControl& control : controls.pointers) {
        for (size_t axis = 0; axis < control.components.size(); ++axis) {
            set_if_changed(settings, simulation, control.components[axis],
                           pointer_component(simulation, control.unit, axis, pointer.at->at(axis)));
        }
    }
    return settings;
}

SketchControls::Settings SketchControls::press(const SketchRun& simulation, int code, bool down) {
    hold(simulation.sketch().controls, code, down);
    return refresh(simulation);
}

SketchControls::Settings SketchControls::end_presses(const SketchRun& simulation) {
    new_presses_.clear();
    return refresh(simulation);
}

SketchControls::Settings SketchControls::refresh(const SketchRun& simulation) const {
    Settings settings;
    for (const ButtonControl& button : simulation.sketch().controls.buttons) {
        const auto has_one = [&](const std::set<int>& codes) {
            return std::ranges::find_first_of(button.codes, codes) != button.codes.end();
        };
        if (!has_one(used_)) continue;
        set_if_changed(settings, simulation, button.param,
                       has_one(held_) || has_one(new_presses_) ? 1 : 0);
    }
    return settings;
}

void SketchControls::hold(const ControlsSpec& controls, int code, bool down) {
    if (!down) {
        held_.erase(code);
    } else if (controls.takes(code) && held_.insert(code).second) {
        used_.insert(code);
        if (code != hover_code) new_presses_.insert(code);
    }
}

std::string controls_help(const ControlsSpec& controls) {
    if (!controls.takes_keys())
        return controls.takes_pointer() ? "The picture follows the mouse. Scroll to zoom." : "";
    return format_text("{} go to the sketch while the mouse is on it. Scroll to zoom.",
                       controls.takes_pointer() ? "The mouse and keys" : "Keys");
}

}  // namespace runnel::viewer
