#pragma once

#include <array>

namespace runnel {

using Point = std::array<double, 3>;

/// An orthographic camera that orbits a centre. Unturned, it has x to the right, y down and z
/// pointing away.
struct Camera {
    Point center{};
    /// What the picture's shorter side spans.
    double span = 1;
    /// In radians: about y, and then about the picture's horizontal.
    double yaw = 0;
    double pitch = 0;

    /// Unit vectors: right, down and away.
    std::array<Point, 3> axes() const;
    /// Right and down from the picture's middle, in units of its shorter side.
    std::array<double, 2> project(const Point& point) const;
    /// The point that `project` maps there, at the depth of the centre.
    Point point_at(double right, double down) const;

    bool operator==(const Camera&) const = default;
};

}  // namespace runnel
