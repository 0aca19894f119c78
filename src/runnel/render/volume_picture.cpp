#include "runnel/render/volume_picture.hpp"

#include <cmath>

#include "runnel/compute/launcher.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/render/axis.hpp"
#include "runnel/render/canvas.hpp"
#include "runnel/render/levels.hpp"

namespace runnel {
namespace {

/// A cube of this many words per side fits the smallest storage block.
constexpr int largest_side = 160;

Lattice voxels_of(const CellIndex& size, int side) {
    Lattice lattice;
    for (size_t axis = 0; axis < 3; ++axis) {
        lattice.stride[axis] = ceil_div(size[axis], std::clamp(side, 1, largest_side));
        lattice.count[axis] = ceil_div(size[axis], lattice.stride[axis]);
        lattice.first[axis] =
            (size[axis] - 1 - (lattice.count[axis] - 1) * lattice.stride[axis]) / 2;
    }
    return lattice;
}

/// Converts a position or direction from cells to voxels.
Point in_voxels(Point point, const Lattice& voxels, double scale = 1) {
    for (size_t axis = 0; axis < 3; ++axis)
        point[axis] *= scale / static_cast<double>(voxels.stride[axis]);
    return point;
}

/// The arguments of render/rays.glsl for the plane, whose normal is 0 if there is none.
Arguments clip_arguments(const VolumeStyle& style, const CellIndex& size, const Lattice& voxels) {
    const auto [x, y, z] = style.clip_normal;
    const double length = std::hypot(x, y, z);
    Point normal{};
    double limit = length > 0 ? 0 : 1;
    for (size_t axis = 0; axis < 3 && length > 0; ++axis) {
        const double part = style.clip_normal[axis] / length;
        const double share = part > 0 ? style.clip_at : 1 - style.clip_at;
        limit += part * (share * static_cast<double>(size[axis]) - 0.5 -
                         static_cast<double>(voxels.first[axis]));
        normal[axis] = part * static_cast<double>(voxels.stride[axis]);
    }
    return {{"clip_normal", normal}, {"clip_limit", limit}};
}

/// The same for the box: the ends of its edges in pixels, and a bit for each that is in front.
Arguments box_arguments(Device& device, const CellIndex& size, const Camera& camera,
                        const ViewSettings& settings) {
    const double side = std::min(settings.width, settings.height);
    std::vector<float> ends;
    uint32_t in_front = 0;
    for (const BoxEdge& edge : box_edges(size, camera)) {
        if (edge.is_in_front) in_front |= 1U << (ends.size() / 4);
        for (const Point& end : edge.ends) {
            const auto [right, down] = camera.project(end);
            ends.push_back(static_cast<float>(right * side + (settings.width - 1) / 2.0));
            ends.push_back(static_cast<float>(down * side + (settings.height - 1) / 2.0));
        }
    }
    return {{"edges", reads(upload(device, HostArray({std::ssize(ends)}, ends)))},
            {"edge_count", settings.volume_style.box ? std::ssize(ends) / 4 : 0},
            {"front_edges", in_front},
            {"edge_width", std::max(1.0, side / 800)}};
}

/// The isosurfaces from low to high. One that may enclose a denser one lets most light through.
Arguments surface_arguments(const ViewSettings& settings, const ValueRange& range, bool diverging) {
    constexpr double veil_opacity = 0.3;
    std::vector<double> sorted;
    for (const Isosurface& surface : settings.volume_style.isosurfaces)
        sorted.push_back(level_of(surface, range, settings.log_scale));
    std::ranges::sort(sorted);
    std::array<double, max_isosurfaces> levels{};
    std::array<double, max_isosurfaces> opacities{};
    for (size_t index = 0; index < sorted.size(); ++index) {
        levels.at(index) = sorted[index];
        const size_t densest = diverging && sorted[index] < 0.5 ? 0 : sorted.size() - 1;
        opacities.at(index) = index == densest ? 1 : veil_opacity;
    }
    return {{"surface_count", std::ssize(sorted)},
            {"surface_levels", levels},
            {"surface_opacities", opacities}};
}

/// What render/march_lit.comp needs to shade the levels.
Arguments light_arguments(Device& device, const Array& levels, const Lattice& voxels,
                          const Camera& camera) {
    const Array normals = device.allocate(DType::uint32, levels.shape());
    const Point strides{static_cast<double>(voxels.stride[0]),
                        static_cast<double>(voxels.stride[1]),
                        static_cast<double>(voxels.stride[2])};
    device.engine()
        .kernel("render/normals.comp")
        .dispatch_linear(ceil_div(levels.size(), render_group_size), {{"voxels", reads(levels)},
                                                                      {"normals", writes(normals)},
                                                                      {"counts", voxels.count},
                                                                      {"strides", strides}});
    // The lamp is above the camera, and to its left.
    const auto [right, down, away] = camera.axes();
    Point lamp{};
    for (size_t axis = 0; axis < 3; ++axis)
        lamp[axis] = -0.48 * right[axis] - 0.6 * down[axis] - 0.64 * away[axis];
    return {{"normals", reads(normals)}, {"strides", strides}, {"to_lamp", lamp}};
}

}  // namespace

std::vector<BoxEdge> box_edges(const CellIndex& size, const Camera& camera) {
    const Point away = camera.axes()[2];
    std::vector<BoxEdge> edges;
    for (size_t along = 0; along < 3; ++along) {
        for (unsigned sides = 0; sides < 4; ++sides) {
            BoxEdge& edge = edges.emplace_back();
            edge.ends[0][along] = -0.5;
            edge.ends[1][along] = static_cast<double>(size[along]) - 0.5;
            for (unsigned face = 0; face < 2; ++face) {
                const size_t axis = (along + 1 + face) % 3;
                const bool is_high = (sides >> face & 1U) != 0;
                for (Point& end : edge.ends)
                    end[axis] = (is_high ? static_cast<double>(size[axis]) : 0) - 0.5;
                edge.is_in_front |= is_high ? away[axis] < 0 : away[axis] > 0;
            }
        }
    }
    return edges;
}

double level_of(const Isosurface& surface, const ValueRange& range, bool log_scale) {
    // Further than any voxel's level; see render/voxel_levels.comp.
    constexpr double never = 1e7;
    if (surface.is_share) return surface.level;
    if (range[0] == range[1] || (log_scale && surface.level <= 0)) return never;
    return std::clamp<double>(Axis{range[0], range[1], log_scale}.place_of(surface.level), -never,
                              never);
}

Camera frame_volume(const CellIndex& size) {
    const auto middle = [&](size_t axis) { return static_cast<double>(size[axis] - 1) / 2; };
    const double diagonal = std::hypot(size[0], size[1], size[2]);
    return {{middle(0), middle(1), middle(2)}, std::max(1.0, diagonal), -0.6, -0.45};
}

Picture draw_volume(Device& device, const GridArray& field, const ViewSettings& settings,
                    const Compositor& compositor) {
    const Canvas canvas(device, settings);
    const CellIndex size = whole_size(field, compositor);
    const Lattice voxels = voxels_of(size, settings.volume_side);
    const SlabLattice own(voxels, field, compositor);
    const int64_t count = voxels.count[0] * voxels.count[1] * voxels.count[2];
    const CellSource cells(device, gather(device, field, own.lattice), field.components, 0,
                           own.cells.count, settings.component);
    const ValueRange range = range_of(device, cells, settings, compositor);

    const VolumeStyle& style = settings.volume_style;
    const bool is_shaded = style.lit || !style.isosurfaces.empty();
    const Array levels = device.allocate(DType::uint32, {count});
    fill_with_zeros(levels);
    for (const IndexRange& window : cells.windows(0, cells.count())) {
        Arguments arguments = level_arguments(range, settings.log_scale);
        arguments.push_back({"voxels", writes(levels)});
        if (!is_shaded) arguments.push_back({"counts", voxels.count});
        arguments.push_back({"first_voxel", own.cells.first});
        cells.launch(is_shaded ? "render/voxel_levels.comp" : "render/voxels.comp", window,
                     window.count, std::move(arguments));
    }
    compositor.merge(device, levels, own.cells, Compositor::Merge::bitwise_or);
    if (!compositor.paints()) return {canvas.pixels(), range};

    const Camera camera = settings.camera.value_or(frame_volume(size));
    const auto [right, down, away] = camera.axes();
    const double side = std::min(settings.width, settings.height);
    const auto longest = static_cast<double>(std::ranges::max(size));
    const bool diverging = settings.colormap == "coolwarm";
    Arguments shared{{"voxels", reads(levels)},
                     {"counts", voxels.count},
                     {"width", settings.width},
                     {"right", in_voxels(right, voxels, camera.span / side)},
                     {"down", in_voxels(down, voxels, camera.span / side)},
                     {"away", in_voxels(away, voxels)},
                     {"opacity_per_cell", settings.opacity / longest},
                     {"diverging", diverging},
                     {"margin_color", margin_color},
                     {"not_finite_color", not_finite_color}};
    const auto add = [&](const Arguments& more) {
        shared.insert(shared.end(), more.begin(), more.end());
    };
    add(clip_arguments(style, size, voxels));
    add(box_arguments(device, size, camera, settings));
    if (is_shaded) {
        add(surface_arguments(settings, range, diverging));
        add(light_arguments(device, levels, voxels, camera));
        add({{"lights_fog", style.lit}});
    }
    // A ray takes up to two samples for each voxel that it crosses, of several loads each.
    const Cost row = load_cost * (8 * std::ranges::max(voxels.count)) * settings.width;
    for (const IndexRange& band : canvas.bands()) {
        launch_in_ranges(device.engine(), band, row, [&](const IndexRange& rows) {
            Point corner = camera.point_at(
                (0.5 - settings.width / 2.0) / side,
                (static_cast<double>(rows.first) + 0.5 - settings.height / 2.0) / side);
            for (size_t axis = 0; axis < 3; ++axis)
                corner[axis] -= static_cast<double>(voxels.first[axis]);
            Arguments arguments = shared;
            arguments.push_back({"corner", in_voxels(corner, voxels)});
            arguments.push_back({"first_row", rows.first});
            canvas.paint(is_shaded ? "render/march_lit.comp" : "render/march.comp", rows,
                         arguments);
        });
    }
    return {canvas.pixels(), range};
}

}  // namespace runnel
