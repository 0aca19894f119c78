#pragma once

#include "runnel/render/cell_source.hpp"
#include "runnel/render/view_settings.hpp"

// A level is a value's place in the colour map, from 0 to 1.

namespace runnel {

/// The settings' range, or else that of the finite cells, which waits for the device.
ValueRange range_of(Device& device, const CellSource& cells, const ViewSettings& settings);

/// For kernels that include render/level.glsl.
Arguments level_arguments(const ValueRange& range, bool log_scale);

}  // namespace runnel
