#pragma once

#include <array>

namespace runnel {

/// A texel of the stand-in for the site's font: 1024 by 1024 with y down, and 16 by 16 characters
/// in the order of their codes. Red is the ink, alpha is 0.5 plus the distance from it in
/// characters, and green and blue are 0.5 plus half the direction in which that grows.
std::array<float, 4> font_texel(int x, int y);

}  // namespace runnel
