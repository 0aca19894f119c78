#pragma once

#include "runnel/render/lattice.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel {

/// A camera that shows the whole of a grid of this size, from a corner.
Camera frame_volume(const CellIndex& size);

/// An edge of a grid's box, in cells.
struct BoxEdge {
    std::array<Point, 2> ends;
    /// The camera sees it in front of what the box holds.
    bool is_in_front = false;
};

std::vector<BoxEdge> box_edges(const CellIndex& size, const Camera& camera);

/// An isosurface's position in the color map, which may lie beyond its ends.
double level_of(const Isosurface& surface, const ValueRange& range, bool log_scale);

/// Marches rays through the field. Opacity grows with a value's position in the color map, or for
/// `coolwarm` with its distance from the middle.
Picture draw_volume(Device& device, const GridArray& field, const ViewSettings& settings,
                    const Compositor& compositor = {});

}  // namespace runnel
