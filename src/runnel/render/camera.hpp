#pragma once

#include <array>

namespace runnel {

using Point = std::array<double, 3>;

/// An orthographic camera that orbits a center. With no rotation, x points right, y down and z
/// away.
struct Camera {
    Point center{};
    /// The distance that the picture's shorter side spans.
    double span = 1;
    /// Rotations in radians: first about y, then about the picture's horizontal.
    double yaw = 0;
    double pitch = 0;

    /// The unit vectors that point right, down and away.
    std::array<Point, 3> axes() const;
    /// A point's offset right and down from the picture's middle, in units of its shorter side.
    std::array<double, 2> project(const Point& point) const;
    /// The inverse of `project`, at the depth of the center.
    Point point_at(double right, double down) const;

    bool operator==(const Camera&) const = default;
};

}  // namespace runnel
