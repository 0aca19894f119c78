#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runnel/glsl/source_text.hpp"
#include "runnel/sketch/model/formula.hpp"

namespace runnel {

constexpr int max_steps_per_frame = 1000;
/// In place of a colour map: a vector's first three components are red, green and blue.
constexpr std::string_view rgb_colors = "rgb";

/// Particles as solid balls.
struct BallSpec {
    Formula radius;
    /// The field whose values, or lengths, colour them.
    std::string color;
    std::array<Formula, 2> range;
};

/// Consecutive components of a field that has a cell for each particle, as in "state.zw".
struct ParticleValue {
    std::string field;
    int first = 0;
    int count = 1;
};

/// Particles as markers, alone or over a field.
struct MarkerSpec {
    /// The numbers are those of render/markers.comp.
    enum class Kind { disc, ball, dart };

    /// The field of positions.
    std::string positions;
    Kind kind = Kind::disc;
    /// In the positions' units. The default suits the picture.
    std::optional<Formula> radius;
    /// Multiplies the radius.
    std::optional<ParticleValue> size;
    /// A vector, or an angle in radians from x towards y.
    std::optional<ParticleValue> heading;
    /// Goes through `colormap` and `range`. Without it, all have the `plain_color`.
    std::optional<ParticleValue> color;
    std::array<double, 3> plain_color{1, 1, 1};
    std::string colormap;
    std::optional<std::array<Formula, 2>> range;
};

constexpr size_t max_isosurfaces = 4;

struct Isosurface {
    double level = 0.5;
    /// The level is a place in the color map, from 0 to 1, and not a value.
    bool is_share = true;

    bool operator==(const Isosurface&) const = default;
};

/// How a volume is drawn, in numbers.
struct VolumeStyle {
    /// Shade the fog by its gradient. Isosurfaces are always shaded.
    bool lit = false;
    /// Draw the edges of the grid.
    bool box = false;
    std::vector<Isosurface> isosurfaces;
    /// Points to the side that a plane cuts away. Zero if there is no such plane.
    std::array<double, 3> clip_normal{};
    /// The share of the grid's depth along that normal which is left.
    double clip_at = 0.5;

    bool operator==(const VolumeStyle&) const = default;
};

/// `volume` as a table.
struct VolumeSpec {
    /// The formulas below take the place of its numbers.
    VolumeStyle style;
    std::optional<Formula> opacity;
    std::vector<Formula> levels;
    Formula clip_at{0.5};
};

/// The user's `vec3 color(vec2 position)`, which runs for each pixel.
struct ColorFunctionSpec {
    SourceText code;
    Origin origin;
    /// Added to the run's step. It is set in the sketch of a window that follows another program.
    int64_t first_step = 0;
};

struct ViewSpec {
    std::string field;
    /// The field holds positions.
    bool particles = false;
    /// A field of three axes is drawn whole, not as a slice.
    bool volume = false;
    /// The pace that the viewer starts at.
    int steps_per_frame = 1;
    std::string colormap = "viridis";
    /// The values at the ends of the colour map, or the coordinates at the edges of a particle
    /// picture. By default, the range follows the data.
    std::optional<std::array<Formula, 2>> range;
    std::optional<BallSpec> balls;
    /// The fields are pictures: a cell is drawn as one pixel, and a vec4 as a color. `--image-size`
    /// sets the params in the viewed field's shape.
    bool cells_are_pixels = false;

    /// `range = "auto"`: even `rgb_colors` follow the data.
    bool auto_range = false;
    /// If `particles` is false, they lie over the field.
    std::optional<MarkerSpec> markers;
    /// The coordinates at the field's edges, for x and y. By default they are those of `[grid]`, or
    /// else count cells.
    std::array<std::optional<std::array<Formula, 2>>, 2> extent;
    std::optional<ColorFunctionSpec> color;
    /// Whether a field of one axis is a curve, or a strip. By default only the viewer draws a
    /// curve.
    std::optional<bool> curve;
    /// Further fields that share the curve's axes.
    std::vector<std::string> other_curves;
    std::optional<VolumeSpec> volume_table;
};

}  // namespace runnel
