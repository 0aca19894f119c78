#pragma once

#include "runnel/render/curves.hpp"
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

/// Draws any field of a plain run on one process. The viewed field is drawn as `draw_view` would,
/// and another of its shape gets the same markers.
Picture draw_named_field(Device& device, SketchRun& run, const std::string& field,
                         const ViewSettings& settings);

/// A field of one axis of such a run, and if it is the viewed one, the others that share its plot.
std::vector<CurveField> curve_fields(Device& device, SketchRun& run, const std::string& field);

/// The field, and then all others that its picture may read.
std::vector<std::string> fields_in_picture(const Sketch& sketch, const std::string& field);

/// Whether the `[view]` has markers that lie over a field of this one's shape.
bool has_markers_over(const Sketch& sketch, const ParamValues& params, const FieldSpec& field);

/// Compiles all that the default view needs, and throws its errors. It is collective too. A
/// sweep whose members are yet to be handed out has nothing to draw, so try its batches.
void prepare_view(Device& device, SketchRun& run);

}  // namespace runnel
