#pragma once

#include <algorithm>

#include "viewer/session/view_state.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// The camera on particles or a volume. It frames them until the user zooms or pans.
class OrbitView {
public:
    /// Call this first in each frame. `moved` says that the particles may have moved.
    void lay_out(Device& device, const Box& area, const ViewState& view, const Array& values,
                 bool moved);
    void fit() { *this = {}; }
    void turn(ImVec2 movement);
    void pan(ImVec2 movement);
    void zoom(double factor);

    const Camera& camera() const { return camera_; }
    /// The point under a window position, at the depth of the camera's center.
    Point point_at(ImVec2 position) const;
    /// Window units per unit of the field's coordinates.
    double scale() const { return side() / camera_.span; }

    /// Draws the edges of a volume over its picture. Those at the back show only through fog.
    void draw_box(const ViewState& view) const;
    /// Draws the directions of x, y and z.
    void draw_compass() const;

private:
    double side() const { return std::max(1.0F, std::min(area_.width(), area_.height())); }
    ImVec2 position_of(const Point& point) const;

    Box area_;
    Camera camera_;
    bool started_ = false;
    bool follows_ = true;
};

}  // namespace runnel::viewer
