#pragma once

#include <span>
#include <vector>

// The angles of a CT scan, in degrees.

namespace runnel {

/// True if the angles must be radians: they lie within 2 pi, which in degrees is too narrow a scan
/// to reconstruct, and are not all integers.
bool are_radians(std::span<const double> degrees);

/// Weights each angle by its share of the half turn, scaled to a mean of 1.
std::vector<float> angle_weights(std::span<const double> degrees);

}  // namespace runnel
