#pragma once

#include "runnel/render/marker_picture.hpp"

namespace runnel {

/// Runs the color function of a sketch from `color_scope_of` on each pixel of its viewed field, or
/// of a slice. The function is compiled as a stencil that writes nothing, so it reads fields, and
/// does arithmetic, as passes do.
Picture draw_color_function(Device& device, const Sketch& scope, int64_t step,
                            const FieldCells& cells_of, const ViewSettings& settings);

/// Whether the function calls `colormap`, so that the view's colors and range matter.
bool calls_colormap(const Sketch& sketch);

}  // namespace runnel
