#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel {

/// Draws float32 positions, N by 2, 3 or 4, as glowing sprites whose light adds up. x points right
/// and y down, as in a grid. Without a range, the picture frames the bulk of the particles.
Array draw_particles(Device& device, const Array& positions, const ViewSettings& settings);

}  // namespace runnel
