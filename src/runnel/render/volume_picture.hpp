#pragma once

#include "runnel/render/lattice.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel {

/// A camera that shows the whole of a grid of this size, from a corner.
Camera frame_volume(const CellIndex& size);

/// Marches rays through the field. Opacity grows with a value's position in the color map, or for
/// `coolwarm` with its distance from the middle.
Picture draw_volume(Device& device, const GridArray& field, const ViewSettings& settings,
                    const Compositor& compositor = {});

}  // namespace runnel
