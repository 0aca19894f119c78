#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "runnel/compute/array.hpp"
#include "runnel/render/camera.hpp"

namespace runnel {

constexpr int largest_picture_side = 16384;

/// Magenta, which no colour map has, marks NaN and infinity.
constexpr uint32_t not_finite_color = 0xffff00ff;
/// Around a grid whose proportions differ from the picture's.
constexpr uint32_t margin_color = 0xff141010;

using ValueRange = std::array<double, 2>;

/// Cells of a slice: across, then down.
struct CellRegion {
    std::array<int64_t, 2> first{};
    std::array<int64_t, 2> count{};

    bool operator==(const CellRegion&) const = default;
};

struct ViewSettings {
    int width = 1024;
    int height = 1024;
    /// Or `rgb_colours`, for a slice of vectors, whose range is then 0 to 1 unless one is given.
    std::string colormap = "viridis";
    /// The values at the ends of the colour map, or the coordinates at the ends of the shorter
    /// side of a particle picture. Without it, it follows the data.
    std::optional<ValueRange> range;
    /// Values at or below zero get the map's first colour. Without a range, it spans at most 12
    /// decades.
    bool log_scale = false;
    /// Of a vector. Without it, the length.
    std::optional<int> component;
    /// Stretched over the whole picture. Without it, the slice is centred with square cells.
    std::optional<CellRegion> region;

    /// Of a field with three axes: the one that is held fixed, with x as 0, and where. By default,
    /// the middle.
    int slice_axis = 2;
    std::optional<int64_t> slice;
    /// Draws it whole instead, from at most `volume_side` evenly spaced cells along each axis.
    bool volume = false;
    int volume_side = 160;
    /// How much of the light the densest values stop over the volume's width, as an exponent.
    float opacity = 24;

    /// For volumes and particles. Without it, one that frames them.
    std::optional<Camera> camera;

    bool operator==(const ViewSettings&) const = default;
};

struct Picture {
    /// uint32 in a buffer, height by width, with red in the lowest byte.
    Array pixels;
    /// The values at the ends of the colour map; not for particles.
    ValueRange range{};
};

}  // namespace runnel
