#pragma once

#include <array>

#include "runnel/core/host_array.hpp"

namespace runnel {

/// Rotates or mirrors a picture by its EXIF orientation. `exif` starts at the TIFF header.
HostArray upright(HostArray picture, std::span<const uint8_t> exif);

/// What comes before the TIFF header in a JPEG.
inline constexpr std::array<uint8_t, 6> exif_signature{'E', 'x', 'i', 'f', 0, 0};

}  // namespace runnel
