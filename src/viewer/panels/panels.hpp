#pragma once

#include "viewer/canvas/canvas.hpp"
#include "viewer/session/ceilings.hpp"
#include "viewer/session/monitor.hpp"

namespace runnel::viewer {

// The panels of the simulation page that have no state of their own. Each draws into the current
// panel.

void draw_toolbar(ViewerContext& context, Player& player);
void draw_params(ViewerContext& context, Player& player);
void draw_view_controls(ViewerContext& context, Player& player, Canvas& canvas);
void draw_brush_controls(ViewState& view, const Sketch& sketch);

void draw_speed(const ViewerContext& context, Player& player, const Monitor& monitor,
                Ceilings& ceilings);
void draw_pass_times(const Monitor& monitor);
/// There must be some. `shown` is the metric that is plotted, and is chosen if it is out of range.
void draw_metrics(const std::vector<Series>& metrics, size_t& shown);

}  // namespace runnel::viewer
