#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

// A picture is a uint32 array in a buffer, height by width, with red in the lowest byte.

namespace runnel {

constexpr int largest_picture_side = 16384;

/// Magenta, which no colour map has, marks NaN and infinity.
constexpr uint32_t not_finite_colour = 0xffff00ff;
/// Around a grid whose proportions differ from the picture's.
constexpr uint32_t margin_colour = 0xff141010;

using ValueRange = std::array<double, 2>;

struct ViewSettings {
    int width = 1024;
    int height = 1024;
    std::string colormap = "viridis";
    /// The values at the ends of the colour map, or the coordinates at the ends of the shorter
    /// side of a particle picture. Without it, it follows the data.
    std::optional<ValueRange> range;
};

}  // namespace runnel
