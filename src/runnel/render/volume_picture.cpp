#include "runnel/render/volume_picture.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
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

}  // namespace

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

    const Array levels = device.allocate(DType::uint32, {count});
    fill_with_zeros(levels);
    for (const IndexRange& window : cells.windows(0, cells.count())) {
        Arguments arguments = level_arguments(range, settings.log_scale);
        arguments.push_back({"voxels", writes(levels)});
        arguments.push_back({"counts", voxels.count});
        arguments.push_back({"first_voxel", own.cells.first});
        cells.launch("render/voxels.comp", window, window.count, std::move(arguments));
    }
    compositor.merge(device, levels, own.cells, Compositor::Merge::bitwise_or);
    if (!compositor.paints()) return {canvas.pixels(), range};

    const Camera camera = settings.camera.value_or(frame_volume(size));
    const auto [right, down, away] = camera.axes();
    const double side = std::min(settings.width, settings.height);
    const auto longest = static_cast<double>(std::ranges::max(size));
    for (const IndexRange& band : canvas.bands()) {
        Point corner =
            camera.point_at((0.5 - settings.width / 2.0) / side,
                            (static_cast<double>(band.first) + 0.5 - settings.height / 2.0) / side);
        for (size_t axis = 0; axis < 3; ++axis)
            corner[axis] -= static_cast<double>(voxels.first[axis]);
        canvas.paint("render/march.comp", band,
                     {{"voxels", reads(levels)},
                      {"counts", voxels.count},
                      {"width", settings.width},
                      {"corner", in_voxels(corner, voxels)},
                      {"right", in_voxels(right, voxels, camera.span / side)},
                      {"down", in_voxels(down, voxels, camera.span / side)},
                      {"away", in_voxels(away, voxels)},
                      {"opacity_per_cell", settings.opacity / longest},
                      {"diverging", settings.colormap == "coolwarm"},
                      {"margin_color", margin_color},
                      {"not_finite_color", not_finite_color}});
    }
    return {canvas.pixels(), range};
}

}  // namespace runnel
