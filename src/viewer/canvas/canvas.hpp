#pragma once

#include "viewer/canvas/curve_view.hpp"
#include "viewer/canvas/flat_view.hpp"
#include "viewer/canvas/orbit_view.hpp"
#include "viewer/session/player.hpp"
#include "viewer/ui/shown_picture.hpp"

namespace runnel::viewer {

/// The live picture of a simulation, with zooming, panning and painting by mouse.
class Canvas {
public:
    Canvas(ViewerContext& context, Player& player)
        : view(player.simulation()), context_(context), player_(player) {}

    /// Fills the current panel.
    void draw();
    void fit();
    /// The whole field as it is shown, at the size that `--image` would give it.
    Picture snapshot();
    /// Zooms in on the failed cell, until the simulation moves on or `leave_failure` is called.
    void show_failure(const CheckFailure& failure);
    void leave_failure();
    bool hovered() const { return hovered_; }

    /// The values at the ends of the color bar.
    const ValueRange& range() const { return range_; }
    /// The exact value under the mouse, if it is on a cell.
    const std::string& probe() const { return probe_; }
    /// The status bar's hint about what the mouse does.
    std::string mouse_help() const;

    ViewState view;

private:
    /// Everything that a picture depends on. It is redrawn only when this changes.
    struct Drawn {
        int64_t version;
        std::string field;
        ViewSettings settings;

        bool operator==(const Drawn&) const = default;
    };

    struct Failure {
        CellIndex cell;
        /// `Player::starts` and the step index, when the check failed.
        std::array<int64_t, 2> moment;
        ViewState view_before;
        FlatView flat_before;
        bool closed_in = false;
    };

    std::array<int64_t, 2> moment() const;
    GridArray values();
    void draw_contents(const Box& area, bool hovered, bool held);
    void draw_orbit(const Box& area);
    void draw_flat(const Box& area, bool hovered);
    void draw_curves(const Box& area, bool hovered);
    void navigate(bool hovered, bool held);
    void paint(bool hovered, bool held);
    /// A window position in the coordinates that the brush works in, and their unit's length there.
    std::pair<Point, double> brush_point_at(ImVec2 position) const;
    void point_at_shadertoy(bool held);
    void point(bool hovered, bool held);
    void render(const ViewSettings& settings);
    Picture draw_picture(const ViewSettings& settings);

    ViewerContext& context_;
    Player& player_;
    FlatView flat_;
    OrbitView orbit_;
    CurveView curves_;
    ShownPicture picture_;
    std::optional<Drawn> drawn_;
    ValueRange range_{0, 1};
    ValueRange marker_range_{0, 1};
    std::string probe_;
    std::optional<Point> last_painted_;
    /// What the sketch was last told, and `Player::starts` then.
    std::pair<Pointer, int64_t> last_pointer_;
    std::optional<Failure> failure_;
    bool hovered_ = false;
};

}  // namespace runnel::viewer
