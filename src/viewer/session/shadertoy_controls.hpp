#pragma once

#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::viewer {

// The mouse and keys of a Shadertoy shader. Their state lives in the simulation.

/// Sets iMouse. `at` is in cells, with centers at whole numbers, or nothing if the button is up.
void point_at_shadertoy(SketchRun& simulation, const std::optional<std::array<double, 3>>& at);
/// Updates the keyboard field. `code` is a JavaScript key code.
void press_shadertoy_key(SketchRun& simulation, int code, bool down);
/// Clears the "just pressed" state of the mouse and keys. Call it one step after a press.
void end_shadertoy_presses(SketchRun& simulation);

}  // namespace runnel::viewer
