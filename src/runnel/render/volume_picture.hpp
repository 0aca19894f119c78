#pragma once

#include "runnel/render/lattice.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel {

/// Shows the whole of a grid of this size, from a corner.
Camera frame_volume(const CellIndex& size);

/// Marches rays through the field. A value is the more opaque the higher it is in the colour map,
/// or with `coolwarm` the further from its middle.
Picture draw_volume(Device& device, const GridArray& field, const ViewSettings& settings);

}  // namespace runnel
