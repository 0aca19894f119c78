#pragma once

#include "viewer/session/view_state.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// Whether any color in the picture comes from a color map.
bool has_legend(const ViewState& view, const ViewSpec& spec);

/// Draws a color bar for the field, and below it one for markers that take their color from
/// another.
void draw_legend(Box box, const ViewState& view, const Sketch& sketch, const ValueRange& range,
                 const ValueRange& marker_range);

}  // namespace runnel::viewer
