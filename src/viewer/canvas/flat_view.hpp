#pragma once

#include "viewer/session/view_state.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// Where a field of one or two axes, or a slice, lies on the canvas, and what is drawn over it.
class FlatView {
public:
    /// Call this first in each frame.
    void lay_out(const Box& area, const ViewState& view);
    void fit() { zoom_.reset(); }
    void pan(ImVec2 movement);
    void zoom(double factor, ImVec2 about);
    /// Centers the cell, and zooms in far enough to show its value.
    void close_in_on(const CellIndex& cell);

    /// The cells that can be seen; nothing if there are none.
    std::optional<CellRegion> visible() const;
    Box box_of(const CellRegion& region) const;
    /// A window position in the field's coordinates, with cell centers at whole numbers.
    Point point_at(ImVec2 position) const;
    float cell_width() const { return static_cast<float>(scale_[0]); }

    /// "u at (3, 4) = 0.25", or nothing outside the grid.
    std::string probe(Device& device, const GridArray& field, const std::string& name,
                      ImVec2 position) const;
    /// These overlays draw nothing where they would not fit or do not apply.
    void draw_values(Device& device, const GridArray& field, std::optional<int> component) const;
    void draw_frame_around(const CellIndex& cell, ImU32 color) const;
    void draw_arrows(Device& device, const GridArray& field) const;

private:
    using Pair = std::array<double, 2>;

    ImVec2 position_of(double across, double down) const;
    Pair cell_at(ImVec2 position) const;
    Lattice lattice_of(const CellRegion& region, int64_t stride) const;
    bool shows_values() const;

    Box area_;
    bool is_strip_ = false;
    bool counts_up_ = false;
    std::array<int, 2> axes_{0, 1};
    int fixed_axis_ = 2;
    int64_t slice_ = 0;
    std::array<int64_t, 2> cells_{};
    /// The grid position at the area's middle, with cell corners at whole numbers.
    Pair center_{};
    Pair scale_{1, 1};
    double fitting_scale_ = 1;
    /// Window units per cell. If it is empty, the whole grid is fitted to the area.
    std::optional<double> zoom_;
};

}  // namespace runnel::viewer
