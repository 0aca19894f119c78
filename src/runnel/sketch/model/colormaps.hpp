#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace runnel {

/// The colour maps that a `[view]` can name: the files in assets/colormaps.
std::vector<std::string> colormap_names();

/// Evenly spaced colours from low to high, with red in the lowest byte.
std::vector<uint32_t> colormap_stops(const std::string& name);

}  // namespace runnel
