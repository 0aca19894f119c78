#pragma once

#include <span>
#include <vector>

// The angles of a CT scan, in degrees.

namespace runnel {

/// Whether they lie within 2 pi, which as degrees is too narrow a scan to reconstruct, and are not
/// all whole numbers.
bool are_radians(std::span<const double> degrees);

/// Each angle's share of the half turn, with a mean of 1.
std::vector<float> angle_weights(std::span<const double> degrees);

}  // namespace runnel
