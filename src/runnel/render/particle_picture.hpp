#pragma once

#include "runnel/render/canvas.hpp"
#include "runnel/render/cell_source.hpp"
#include "runnel/render/compositor.hpp"

namespace runnel {

/// An unrotated camera that frames the settings' range, or else the bulk of the particles.
Camera frame_particles(Device& device, const Array& positions, const ViewSettings& settings,
                       const Compositor& compositor = {});

/// Draws float32 positions, N by 2, 3 or 4, as glowing sprites whose light adds up.
Picture draw_particles(Device& device, const Array& positions, const ViewSettings& settings,
                       const Compositor& compositor = {});

/// Wraps the positions as cells. Throws an InputError if they have the wrong shape or dtype.
CellSource particles_of(Device& device, const Array& positions);
/// The arguments of render/footprint.glsl. The radius is in pixels.
Arguments footprint_arguments(const Camera& camera, const ViewSettings& settings,
                              const IndexRange& band, double radius);

}  // namespace runnel
