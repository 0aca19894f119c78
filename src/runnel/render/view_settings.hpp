#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "runnel/compute/array.hpp"
#include "runnel/render/camera.hpp"
#include "runnel/sketch/model/view_spec.hpp"

namespace runnel {

constexpr int largest_picture_side = 16384;

/// NaN and infinity are drawn in magenta, which no color map contains.
constexpr uint32_t not_finite_color = 0xffff00ff;
/// The color around a grid whose proportions differ from the picture's.
constexpr uint32_t margin_color = 0xff141010;

using ValueRange = std::array<double, 2>;

/// A rectangle of a slice's cells. Each pair is across, then down.
struct CellRegion {
    std::array<int64_t, 2> first{};
    std::array<int64_t, 2> count{};

    bool operator==(const CellRegion&) const = default;
};

struct ViewSettings {
    int width = 1024;
    int height = 1024;
    /// A color map's name, or `rgb_colors` to draw vectors as colors, by default from 0 to 1.
    std::string colormap = "viridis";
    /// The values at the ends of the color map; for particles, the coordinates at the ends of the
    /// picture's shorter side. By default the range follows the data.
    std::optional<ValueRange> range;
    /// Map values logarithmically. Those at or below zero get the first color. An automatic range
    /// spans at most 12 decades.
    bool log_scale = false;
    /// The component of a vector to draw. The default is its length.
    std::optional<int> component;
    /// The cells to stretch over the picture. By default the slice is centered, with square cells.
    std::optional<CellRegion> region;

    /// For a 3-D field: the axis that is held fixed (x is 0), and the index along it, which
    /// defaults to the middle.
    int slice_axis = 2;
    std::optional<int64_t> slice;
    /// Draw a 3-D field as a volume, from at most `volume_side` evenly spaced cells along each
    /// axis.
    bool volume = false;
    int volume_side = 160;
    /// The optical depth of the densest values across the volume's width.
    float opacity = 24;

    /// The camera for volumes and particles. The default one frames them.
    std::optional<Camera> camera;

    VolumeStyle volume_style;
    /// Without a `range`, `rgb_colors` span the data's three channels, and not 0 to 1.
    bool rgb_follows_data = false;
    /// Draw a 1-D field as a curve with axes, and not as a strip.
    bool curve = false;
    /// For `draw_view`: use the sketch's color function and its markers, if it has them.
    bool color_function = true;
    bool markers = true;
    /// Multiplies the markers' radii.
    float marker_scale = 1;

    bool operator==(const ViewSettings&) const = default;
};

struct Picture {
    /// A uint32 buffer, height by width, with red in the lowest byte.
    Array pixels;
    /// The values at the ends of the color map. Particle pictures leave it unset.
    ValueRange range{};
    /// The same for the color map of markers.
    ValueRange marker_range{};
};

}  // namespace runnel
