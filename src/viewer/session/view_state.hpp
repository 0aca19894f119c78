#pragma once

#include "runnel/render/lattice.hpp"
#include "runnel/render/view_settings.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::viewer {

/// What the user has chosen to see of a simulation, and what the mouse does there.
struct ViewState {
    explicit ViewState(const SketchRun& simulation);

    /// Shows a field, with the settings of `[view]` if that names it, and otherwise with defaults.
    void show(const SketchRun& simulation, const std::string& name);
    /// Follows a change of the field's shape, and of params that the `[view]`'s range names.
    void follow(const SketchRun& simulation);
    /// Keeps the user's choices through an edit, unless the `[view]` or the field changed.
    void follow_edit(const SketchRun& simulation, const ViewSpec& before);
    /// Switching to a log scale drops a fixed range that reaches 0 or below.
    void toggle_log_scale();
    /// Particles and volumes are seen through a camera; the rest lies flat.
    bool orbits() const { return particles || settings.volume; }
    bool shows_rgb() const { return settings.colormap == rgb_colors && !orbits(); }
    /// "u", "|velocity|" or "velocity.x".
    std::string label() const;

    FieldSpec field;
    CellIndex size{};
    bool particles = false;
    /// The canvas fills in the size, region and camera.
    ViewSettings settings;
    /// The range still comes from the sketch's `[view]`, and so follows its params.
    bool has_sketch_range = false;
    bool arrows = true;

    /// Whether dragging can paint the shown field, or set a Shadertoy shader's mouse.
    bool paintable = false;
    bool paints = false;
    double brush_radius = 1;
    double brush_value = 1;
};

}  // namespace runnel::viewer
