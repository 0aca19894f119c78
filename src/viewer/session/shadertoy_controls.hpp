#pragma once

#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::viewer {

// The mouse and keys of a Shadertoy shader. Their state lives in the simulation.

/// `at` is in cells, with centres at whole numbers. Nothing means that the button is up.
void point_at_shadertoy(SketchRun& simulation, const std::optional<std::array<double, 3>>& at);
/// `code` is JavaScript's.
void press_shadertoy_key(SketchRun& simulation, int code, bool down);
/// Call it after the one frame in which a press shows.
void end_shadertoy_presses(SketchRun& simulation);

}  // namespace runnel::viewer
