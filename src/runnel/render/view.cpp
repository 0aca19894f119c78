#include "runnel/render/view.hpp"

#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/render/ball_picture.hpp"
#include "runnel/render/field_picture.hpp"
#include "runnel/render/particle_picture.hpp"

namespace runnel {
namespace {

/// Grids are scaled by an integer: small ones up toward this side, large ones down to twice it.
constexpr int64_t default_side = 1024;
constexpr int strip_height = 128;

const FieldSpec& viewed_field(const Sketch& sketch) {
    return require_named(sketch.fields, sketch.view.field, "field");
}

ValueRange range_in(const std::array<Formula, 2>& ends, const SketchRun& run) {
    const double low = evaluate(ends[0], run.params());
    const double high = evaluate(ends[1], run.params());
    if (!std::isfinite(low) || !std::isfinite(high) || low == high) {
        throw_input_error(
            "the range of the [view] is {} to {}; it needs two different, finite ends", low, high);
    }
    return {low, high};
}

Balls balls_of(const BallSpec& spec, SketchRun& run) {
    const double radius = evaluate(spec.radius, run.params());
    if (!(radius > 0))
        throw_input_error("the radius of the balls is {}; it must be above 0", radius);
    const int components = require_named(run.sketch().fields, spec.color, "field").type.components;
    return {radius,
            {run.field(spec.color).reshaped(run.shape_of(spec.color)), components},
            range_in(spec.range, run)};
}

}  // namespace

void fit_size_to_grid(ViewSettings& settings, const Shape& grid, bool exactly) {
    const int64_t width = std::max<int64_t>(1, grid.back());
    const int64_t height = grid.size() == 1 ? 1 : std::max<int64_t>(1, grid[grid.size() - 2]);
    const int64_t longer = std::max(width, height);
    const int64_t enlarge = exactly ? 1 : std::max<int64_t>(1, default_side / longer);
    const int64_t reduce = exactly ? 1 : ceil_div(longer, 2 * default_side);
    settings.width = static_cast<int>(ceil_div(width * enlarge, reduce));
    settings.height =
        grid.size() == 1 ? strip_height : static_cast<int>(ceil_div(height * enlarge, reduce));
}

ViewSettings default_view_settings(const SketchRun& run) {
    const ViewSpec& view = run.sketch().view;
    ViewSettings settings{.colormap = view.colormap, .volume = view.volume};
    if (view.range) settings.range = range_in(*view.range, run);
    if (!view.particles && !view.volume) {
        Shape grid = run.shape_of(view.field);
        grid.resize(viewed_field(run.sketch()).shape.size());
        fit_size_to_grid(settings, grid, view.cells_are_pixels);
    }
    return settings;
}

Picture draw_view(Device& device, SketchRun& run, const ViewSettings& settings) {
    const FieldSpec& field = viewed_field(run.sketch());
    const Array values = run.field(field.name).reshaped(run.shape_of(field.name));
    const ViewSpec& view = run.sketch().view;
    if (view.balls) return draw_balls(device, values, balls_of(*view.balls, run), settings);
    if (view.particles) return draw_particles(device, values, settings);
    return draw_field(device, values, field.type.components, settings);
}

}  // namespace runnel
