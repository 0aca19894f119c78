#include "viewer/canvas/orbit_view.hpp"

#include <cmath>
#include <numbers>

#include "runnel/render/particle_picture.hpp"
#include "runnel/render/volume_picture.hpp"

namespace runnel::viewer {
namespace {

/// Each time the particles move, the camera goes this share of the way to framing them again.
constexpr double easing = 0.05;
constexpr double radians_per_side = 3;

}  // namespace

void OrbitView::lay_out(Device& device, const Box& area, const ViewState& view, const Array& values,
                        bool moved) {
    area_ = area;
    if (started_ && !(follows_ && moved)) return;
    ViewSettings settings = view.settings;
    settings.width = std::max(1, static_cast<int>(area.width()));
    settings.height = std::max(1, static_cast<int>(area.height()));
    const Camera framing =
        view.particles ? frame_particles(device, values, settings) : frame_volume(view.size);
    if (!started_) camera_ = framing;
    started_ = true;
    const double share = view.particles ? easing : 1;
    camera_.span = std::lerp(camera_.span, framing.span, share);
    for (size_t axis = 0; axis < 3; ++axis)
        camera_.center[axis] = std::lerp(camera_.center[axis], framing.center[axis], share);
}

void OrbitView::turn(ImVec2 movement) {
    constexpr double upright = std::numbers::pi / 2;
    camera_.yaw += radians_per_side * movement.x / side();
    camera_.pitch =
        std::clamp(camera_.pitch - radians_per_side * movement.y / side(), -upright, upright);
}

void OrbitView::pan(ImVec2 movement) {
    follows_ = false;
    camera_.center = camera_.point_at(-movement.x / side(), -movement.y / side());
}

void OrbitView::zoom(double factor) {
    follows_ = false;
    camera_.span /= factor;
}

Point OrbitView::point_at(ImVec2 position) const {
    return camera_.point_at((position.x - area_.middle().x) / side(),
                            (position.y - area_.middle().y) / side());
}

ImVec2 OrbitView::position_of(const Point& point) const {
    const auto [right, down] = camera_.project(point);
    return {static_cast<float>(area_.middle().x + right * side()),
            static_cast<float>(area_.middle().y + down * side())};
}

void OrbitView::draw_box(const ViewState& view) const {
    for (const BoxEdge& edge : box_edges(view.size, camera_)) {
        if (!edge.is_in_front && !view.settings.volume_style.isosurfaces.empty()) continue;
        ImGui::GetWindowDrawList()->AddLine(position_of(edge.ends[0]), position_of(edge.ends[1]),
                                            IM_COL32(160, 166, 180, edge.is_in_front ? 110 : 50),
                                            scaled(1));
    }
}

void OrbitView::draw_compass() const {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const ImVec2 origin{area_.low.x + scaled(44), area_.high.y - scaled(44)};
    const std::array<Point, 3> seen = camera_.axes();
    for (size_t axis = 0; axis < 3; ++axis) {
        const auto along = [&](float length) {
            return ImVec2{origin.x + scaled(length) * static_cast<float>(seen[0][axis]),
                          origin.y + scaled(length) * static_cast<float>(seen[1][axis])};
        };
        if (std::hypot(seen[0][axis], seen[1][axis]) < 0.2) continue;
        drawing.AddLine(origin, along(24), color::series[axis], scaled(1));
        draw_text(along(33), {0.5, 0.5}, {"xyz"[axis]}, color::series[axis]);
    }
}

}  // namespace runnel::viewer
