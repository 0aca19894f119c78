#pragma once

#include "runnel/render/view_settings.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel {

/// The values of one member of an ensemble, or of a plain run.
Array member_values(Device& device, SketchRun& run, const std::string& field, int64_t member);

/// Sets a picture size that suits a grid of this shape; with `exactly`, one pixel per cell.
void fit_size_to_grid(ViewSettings& settings, const Shape& grid, bool exactly = false);

/// The settings that the sketch's `[view]` asks for, at a size that suits its field.
ViewSettings default_view_settings(const SketchRun& run);

/// Draws the field or the particles that the `[view]` names. In a split run it is collective: each
/// rank draws from its own slab, and all get the picture that one process would draw.
Picture draw_view(Device& device, SketchRun& run, const ViewSettings& settings);

/// Compiles all that the default view needs, and throws its errors. It is collective too.
void prepare_view(Device& device, SketchRun& run);

}  // namespace runnel
