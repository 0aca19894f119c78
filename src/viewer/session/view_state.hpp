#pragma once

#include "runnel/render/lattice.hpp"
#include "runnel/render/view_settings.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::viewer {

/// What the user has chosen to see of a simulation, and what the mouse does there.
struct ViewState {
    explicit ViewState(const SketchRun& simulation);

    /// Starts from the sketch's `[view]` if that names this field, and otherwise from its data.
    void show(const SketchRun& simulation, const std::string& name);
    /// Follows a change of the field's shape, and of params that the `[view]`'s range names.
    void follow(const SketchRun& simulation);
    /// Keeps the user's choices through an edit, unless the `[view]` or the field changed.
    void follow_edit(const SketchRun& simulation, const ViewSpec& before);
    /// A fixed range that a log scale cannot have becomes automatic.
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
    /// The range is still the sketch's own.
    bool has_sketch_range = false;
    bool arrows = true;

    /// The brush works on what is shown; or else the mouse is a Shadertoy shader's.
    bool paintable = false;
    bool paints = false;
    double brush_radius = 1;
    double brush_value = 1;
};

}  // namespace runnel::viewer
