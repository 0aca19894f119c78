#pragma once

#include "runnel/render/curves.hpp"
#include "viewer/canvas/flat_view.hpp"

namespace runnel::viewer {

/// Fields of one axis as curves. A FlatView says which cells are in view, as it does for a strip.
class CurveView {
public:
    /// The part of the canvas that is left inside the axes.
    Box plot_area(const Box& area, const ViewState& view) const;
    /// Brings the cells in view to the host, unless this `version` of them is there already.
    void update(Device& device, SketchRun& simulation, int64_t version, const ViewState& view,
                const FlatView& flat);
    void draw(const Box& area, const ViewState& view, const FlatView& flat) const;
    /// Marks the cell under a window position, and returns its values; nothing if there is none.
    std::string point_at(Device& device, SketchRun& simulation, const Box& area,
                         const ViewState& view, const FlatView& flat, ImVec2 position) const;

    const ValueRange& range() const { return curves_.range; }

private:
    struct Sampled {
        int64_t version;
        std::string field;
        IndexRange cells;
        int64_t max_bins;
        ViewSettings settings;

        bool operator==(const Sampled&) const = default;
    };

    /// The coordinate of a position in cells, with cell edges at whole numbers.
    double coordinate_of(double cells, const ViewState& view) const;

    std::optional<Sampled> sampled_;
    Curves curves_;
    ValueRange extent_{0, 1};
};

}  // namespace runnel::viewer
