#pragma once

#include "runnel/render/view_settings.hpp"
#include "runnel/sketch/simulation.hpp"

namespace runnel {

/// What the sketch's `[view]` asks for, at a size that suits its field.
ViewSettings default_view_settings(const Simulation& simulation);

/// Draws the field or the particles that the `[view]` names.
Array draw_view(Device& device, Simulation& simulation, const ViewSettings& settings);

}  // namespace runnel
