#pragma once

#include "runnel/render/lattice.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel {

struct Balls {
    /// The radius, in the same units as the positions.
    double radius = 1;
    /// One cell per particle, whose value or length is mapped to the ball's color.
    GridArray colors;
    ValueRange range{0, 1};
};

/// Draws positions, as `draw_particles` takes them, as shaded balls that hide those behind.
Picture draw_balls(Device& device, const Array& positions, const Balls& balls,
                   const ViewSettings& settings, const Compositor& compositor = {});

}  // namespace runnel
