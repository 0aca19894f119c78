#pragma once

#include "runnel/render/cell_source.hpp"
#include "runnel/render/compositor.hpp"

// A level is a value's position in the color map, from 0 to 1.

namespace runnel {

/// The settings' range if they have one. Otherwise it waits for the range of the finite cells.
ValueRange range_of(Device& device, const CellSource& cells, const ViewSettings& settings,
                    const Compositor& compositor = {});

/// The same over several sources.
ValueRange range_of(Device& device, std::span<const CellSource> sources,
                    const ViewSettings& settings, const Compositor& compositor = {});

/// The arguments of render/level.glsl.
Arguments level_arguments(const ValueRange& range, bool log_scale);

}  // namespace runnel
