#pragma once

#include "viewer/session/monitor.hpp"

namespace runnel::viewer {

/// Fills the current panel with the step's passes as a graph: their order, the fields that flow
/// between them, their groups and their times. It also has the controls that step pass by pass.
void draw_plan_graph(ViewerContext& context, Player& player, const Monitor& monitor);

}  // namespace runnel::viewer
