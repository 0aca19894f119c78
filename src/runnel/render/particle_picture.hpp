#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel {

/// An unturned camera on the settings' range, or else on the bulk of the particles.
Camera frame_particles(Device& device, const Array& positions, const ViewSettings& settings);

/// Draws float32 positions, N by 2, 3 or 4, as glowing sprites whose light adds up.
Picture draw_particles(Device& device, const Array& positions, const ViewSettings& settings);

}  // namespace runnel
