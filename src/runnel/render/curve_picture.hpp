#pragma once

#include "runnel/render/axis.hpp"
#include "runnel/render/curves.hpp"
#include "runnel/render/pen.hpp"

namespace runnel {

/// Curves with their axes, ticks and names.
class Plot {
public:
    /// The box includes the labels. One that is too small for them gets none.
    Plot(Pen& pen, const PlotBox& box, const ValueRange& range, bool log_scale);

    /// The part of the box that the curves lie in.
    const PlotBox& area() const { return area_; }
    double y_of(double value) const;
    static uint32_t color_of(size_t line);

    /// `ends` are the positions in cells at the area's sides, with cell edges at whole numbers.
    /// `coordinates` are what the ticks call those positions.
    void draw(const Curves& curves, const ValueRange& ends, const ValueRange& coordinates) const;

private:
    std::vector<Tick> value_ticks() const;
    void draw_axes(const ValueRange& coordinates) const;
    void draw_line(const Curves& curves, size_t line, const ValueRange& ends) const;
    void draw_names(const Curves& curves) const;

    Pen& pen_;
    PlotBox box_;
    PlotBox area_;
    Axis values_;
    bool has_labels_;
};

/// Plots whole fields, whose edges have the coordinates in `extent`.
Picture draw_curves(Device& device, std::span<const CurveField> fields, const ValueRange& extent,
                    const ViewSettings& settings, const Compositor& compositor = {});

}  // namespace runnel
