#pragma once

#include "runnel/render/compositor.hpp"

namespace runnel {

/// Draws a field of 1 to 3 axes through a color map. Vectors have a further axis of `components`. A
/// 1-D field fills the picture. Otherwise each pixel shows the mean of the cells that it covers.
Picture draw_field(Device& device, const Array& field, int components, const ViewSettings& settings,
                   const Compositor& compositor = {});

}  // namespace runnel
