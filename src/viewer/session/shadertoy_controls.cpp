#include "viewer/session/shadertoy_controls.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/format.hpp"

namespace runnel::viewer {
namespace {

constexpr size_t key_codes = 256;

double mouse(const SketchRun& simulation, size_t component) {
    return simulation.params().at(simulation.sketch().controls.mouse_params.at(component));
}

void set_mouse(SketchRun& simulation, size_t component, double value) {
    simulation.set_param(simulation.sketch().controls.mouse_params.at(component),
                         format_text("{}", value));
}

}  // namespace

void point_at_shadertoy(SketchRun& simulation, const std::optional<std::array<double, 3>>& at) {
    if (!at) return set_mouse(simulation, 2, -std::abs(mouse(simulation, 2)));
    const Shape shape = simulation.shape_of(simulation.sketch().view.field);
    const auto height = static_cast<double>(shape.at(0));
    const auto width = static_cast<double>(shape.at(1));
    const double x = std::clamp(std::round((*at)[0]), 0.0, width - 1);
    const double y = height - 1 - std::clamp(std::round((*at)[1]), 0.0, height - 1);
    set_mouse(simulation, 0, x);
    set_mouse(simulation, 1, y);
    if (mouse(simulation, 2) > 0) return;
    // Shaders see a press as iMouse.zw above 0, so a press at the edge is moved in by a pixel.
    set_mouse(simulation, 2, std::max(x, 1.0));
    set_mouse(simulation, 3, std::max(y, 1.0));
}

void press_shadertoy_key(SketchRun& simulation, int code, bool down) {
    HostArray keyboard = simulation.read(simulation.sketch().controls.keyboard_field);
    const std::span<float> keys = keyboard.values<float>();
    if (down && keys[code] == 0) {
        keys[key_codes + code] = 1;
        keys[2 * key_codes + code] = 1 - keys[2 * key_codes + code];
    }
    keys[code] = down ? 1 : 0;
    simulation.write(simulation.sketch().controls.keyboard_field, std::move(keyboard));
}

void end_shadertoy_presses(SketchRun& simulation) {
    set_mouse(simulation, 3, -std::abs(mouse(simulation, 3)));
    if (simulation.sketch().controls.keyboard_field.empty()) return;
    HostArray keyboard = simulation.read(simulation.sketch().controls.keyboard_field);
    std::ranges::fill(keyboard.values<float>().subspan(key_codes, key_codes), 0);
    simulation.write(simulation.sketch().controls.keyboard_field, std::move(keyboard));
}

}  // namespace runnel::viewer
