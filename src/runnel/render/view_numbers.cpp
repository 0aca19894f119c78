#include "runnel/render/view_numbers.hpp"

#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel {

ValueRange evaluate_range(const std::array<Formula, 2>& ends, const ParamValues& params,
                          std::string_view what) {
    const double low = evaluate(ends[0], params);
    const double high = evaluate(ends[1], params);
    if (!std::isfinite(low) || !std::isfinite(high) || low == high) {
        throw_input_error("the {} of the [view] is {} to {}; it needs two different, finite ends",
                          what, low, high);
    }
    return {low, high};
}

ValueRange extent_of(const Sketch& sketch, const ParamValues& params, const FieldSpec& field,
                     int axis, int64_t cells) {
    const Shape shape = evaluate_shape(field, params);
    const FieldSpec& viewed = require_named(sketch.fields, sketch.view.field, "field");
    if (const auto& ends = sketch.view.extent.at(axis);
        ends && evaluate_shape(viewed, params) == shape) {
        return evaluate_range(*ends, params, "extent");
    }
    const auto length = static_cast<double>(cells);
    if (!sketch.grid || evaluate_shape({.shape = sketch.grid->shape}, params) != shape)
        return {0, length};
    const double origin = evaluate(sketch.grid->origin.at(axis), params);
    return {origin, origin + length * evaluate(sketch.grid->spacing.at(axis), params)};
}

void apply_volume_table(const VolumeSpec& volume, const ParamValues& params,
                        ViewSettings& settings) {
    const auto finite = [&](const Formula& formula, std::string_view what) {
        const double value = evaluate(formula, params);
        if (!std::isfinite(value)) throw_input_error("the volume's {} is {}", what, value);
        return value;
    };
    VolumeStyle& style = settings.volume_style = volume.style;
    for (size_t index = 0; index < volume.levels.size(); ++index)
        style.isosurfaces.at(index).level = finite(volume.levels[index], "isosurface");
    style.clip_at = finite(volume.clip_at, "clipping plane");
    if (!volume.opacity) return;
    settings.opacity = static_cast<float>(finite(*volume.opacity, "opacity"));
    if (settings.opacity < 0)
        throw_input_error("the volume's opacity is {}; it cannot be below 0", settings.opacity);
}

}  // namespace runnel
