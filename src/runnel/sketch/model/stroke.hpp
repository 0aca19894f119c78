#pragma once

#include <array>

namespace runnel {

/// One movement of the brush. Coordinates are cells with x first and centres at whole numbers, or
/// those of the particles' positions.
struct Stroke {
    std::array<double, 3> from{};
    std::array<double, 3> to{};
    double radius = 1;
    /// A unit vector along which the brush reaches without limit, such as the line of sight; or 0.
    std::array<double, 3> through{};
    double value = 1;
    bool erases = false;
};

}  // namespace runnel
