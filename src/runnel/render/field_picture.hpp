#pragma once

#include "runnel/render/lattice.hpp"

namespace runnel {

/// The cells of a slice that a picture shows, and the pixels that they cover.
struct GridFrame {
    /// `size` is the slice's, across and then down. It must have cells.
    GridFrame(const std::array<int64_t, 2>& size, const ViewSettings& settings);

    CellRegion cells;
    /// Columns, then rows.
    std::array<IndexRange, 2> pixels;
};

/// The index of the settings' slice of a grid of three axes. It refuses one outside the grid.
int64_t slice_place(const CellIndex& size, const ViewSettings& settings);

/// Draws a field of 1 to 3 axes through a color map. Vectors have a further axis of `components`. A
/// 1-D field fills the picture. Otherwise each pixel shows the mean of the cells that it covers.
Picture draw_field(Device& device, const Array& field, int components, const ViewSettings& settings,
                   const Compositor& compositor = {});

}  // namespace runnel
