#pragma once

#include "runnel/render/lattice.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel {

struct Balls {
    /// In the positions' units.
    double radius = 1;
    /// A cell for each particle. Its value, or length, goes through the colour map.
    GridArray colors;
    ValueRange range{0, 1};
};

/// Draws positions, as `draw_particles` takes them, as shaded balls that hide those behind.
Picture draw_balls(Device& device, const Array& positions, const Balls& balls,
                   const ViewSettings& settings);

}  // namespace runnel
