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
    /// Follows a change of the field's shape, and of params that the `[view]` names.
    void follow(const SketchRun& simulation);
    /// Keeps the user's choices through an edit, unless the `[view]` or the field changed.
    void follow_edit(const SketchRun& simulation, const ViewSpec& before);
    /// Switching to a log scale drops a fixed range that reaches 0 or below.
    void toggle_log_scale();
    /// Particles and volumes are seen through a camera; the rest lies flat.
    bool orbits() const { return particles || settings.volume; }
    bool shows_curve() const { return settings.curve && field.shape.size() == 1 && !particles; }
    bool shows_markers() const { return has_markers && settings.markers; }
    bool shows_color_function() const {
        return has_color_function && settings.color_function && !settings.volume;
    }
    bool shows_rgb() const {
        return settings.colormap == rgb_colors && !orbits() && !shows_curve() &&
               !shows_color_function();
    }
    /// Whether the shown field goes through a color map.
    bool maps_colors() const;
    /// Whether the range follows the data. Without one, `rgb_colors` may go from 0 to 1 instead.
    bool has_automatic_range() const {
        return !settings.range && (!shows_rgb() || settings.rgb_follows_data || settings.log_scale);
    }
    /// "u", "|velocity|" or "velocity.x".
    std::string label() const;
    /// The shown field's present values. Of a set of particles, these are the live rows.
    GridArray cells(SketchRun& simulation) const;

    FieldSpec field;
    CellIndex size{};
    bool particles = false;
    /// The canvas fills in the size, region and camera.
    ViewSettings settings;
    /// The range still comes from the sketch's `[view]`, and so follows its params.
    bool has_sketch_range = false;
    bool arrows = true;
    /// What the sketch's `[view]` has for the shown field. The settings can turn the first two off.
    bool has_markers = false;
    bool has_color_function = false;
    bool color_function_maps = false;
    /// Rows count from the bottom, as a shader's fragCoord does.
    bool counts_up = false;

    /// Whether dragging can paint the shown field, or set a Shadertoy shader's mouse.
    bool paintable = false;
    /// The brush works on the particles over the field, and in their coordinates.
    bool paints_markers = false;
    bool paints = false;
    double brush_radius = 1;
    double brush_value = 1;

private:
    /// What the `[view]` last asked for, to tell when a param or an edit changes that.
    ViewSettings asked_;
};

}  // namespace runnel::viewer
