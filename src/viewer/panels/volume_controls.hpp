#pragma once

#include "viewer/session/view_state.hpp"

namespace runnel::viewer {

/// The rows of View for a volume. `range` has the values at the ends of the color map.
void draw_volume_controls(ViewState& view, const ValueRange& range);

}  // namespace runnel::viewer
