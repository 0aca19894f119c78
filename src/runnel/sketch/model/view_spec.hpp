#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "runnel/sketch/model/formula.hpp"

namespace runnel {

constexpr int max_steps_per_frame = 1000;
/// In place of a colour map: a vector's first three components are red, green and blue.
constexpr std::string_view rgb_colors = "rgb";

/// Particles as solid balls.
struct BallSpec {
    Formula radius;
    /// The field whose values, or lengths, colour them.
    std::string color;
    std::array<Formula, 2> range;
};

struct ViewSpec {
    std::string field;
    /// The field holds positions.
    bool particles = false;
    /// A field of three axes is drawn whole, not as a slice.
    bool volume = false;
    /// The pace that the viewer starts at.
    int steps_per_frame = 1;
    std::string colormap = "viridis";
    /// The values at the ends of the colour map, or the coordinates at the edges of a particle
    /// picture. By default, the range follows the data.
    std::optional<std::array<Formula, 2>> range;
    std::optional<BallSpec> balls;
    /// The fields are pictures: a cell is drawn as one pixel, and a vec4 as a color. `--image-size`
    /// sets the params in the viewed field's shape.
    bool cells_are_pixels = false;
};

}  // namespace runnel
