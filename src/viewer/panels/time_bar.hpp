#pragma once

#include "viewer/session/player.hpp"

namespace runnel::viewer {

constexpr float time_bar_height = 32;

/// Fills the current panel with the run's step and time, the scrubber, and the switch for real
/// time.
void draw_time_bar(ViewerContext& context, Player& player);

}  // namespace runnel::viewer
