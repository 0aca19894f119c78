#pragma once

#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

struct ChartPoint {
    double x;
    double y;
    /// Extra text for the point's tooltip.
    std::string note;
};

struct Series {
    std::string name;
    std::vector<ChartPoint> points;
};

struct ChartStyle {
    std::string x_name;
    std::string y_unit;
    bool log_x = false;
    bool log_y = false;
    bool from_zero = false;
    /// For a few measured points: each gets a dot and a tick.
    bool dots = false;
    /// The x of each upright line, which marks an event.
    std::vector<double> events;
};

ImU32 series_color(size_t index);

/// Draws lines and axes in the rest of the panel. Hovering shows the nearest values.
void chart(const std::string& id, const std::vector<const Series*>& lines, const ChartStyle& style);

}  // namespace runnel::viewer
