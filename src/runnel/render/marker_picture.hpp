#pragma once

#include <functional>

#include "runnel/render/field_picture.hpp"
#include "runnel/render/lattice.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// Where positions land in a picture.
struct Projection {
    /// What a camera sees.
    Projection(const Camera& camera, const ViewSettings& settings);
    /// x and y on a field of `size` cells, whose edges have these coordinates.
    Projection(const GridFrame& frame, const CellIndex& size,
               const std::array<ValueRange, 2>& extent);

    /// The position at the middle of the pixels that may be drawn on.
    Point center{};
    IndexRange columns;
    IndexRange rows;
    /// Right, down and away, in pixels for each unit of the positions.
    std::array<Point, 3> axes{};
    double pixels_per_unit = 1;
    /// The length, in the positions' units, that a default radius is a share of.
    double span = 1;
};

/// Gives all the live cells of a field.
using FieldCells = std::function<GridArray(const std::string& field)>;

/// Draws markers into the picture, and sets its `marker_range`. Those that are nearer, or else
/// later, hide the others.
void draw_markers(Device& device, const MarkerSpec& markers, const ParamValues& params,
                  const FieldCells& cells_of, const Projection& projection, float scale,
                  Picture& picture);

}  // namespace runnel
