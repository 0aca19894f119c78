#pragma once

#include "runnel/render/view_settings.hpp"
#include "runnel/sketch/model/params.hpp"

// What the formulas of a `[view]` work out to.

namespace runnel {

/// Refuses ends that are equal or not finite. `what` names them in the message.
ValueRange evaluate_range(const std::array<Formula, 2>& ends, const ParamValues& params,
                          std::string_view what = "range");

/// The coordinates at the low and high edge of a field of this shape along an axis, x being 0. They
/// are the `extent` of the `[view]` if its field has that shape, or else those of a `[grid]` that
/// has it. Otherwise they count cells.
ValueRange extent_of(const Sketch& sketch, const ParamValues& params, const FieldSpec& field,
                     int axis, int64_t cells);

/// Sets the opacity and the style.
void apply_volume_table(const VolumeSpec& volume, const ParamValues& params,
                        ViewSettings& settings);

}  // namespace runnel
