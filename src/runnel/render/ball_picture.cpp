#include "runnel/render/ball_picture.hpp"

#include <algorithm>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/canvas.hpp"
#include "runnel/render/levels.hpp"
#include "runnel/render/particle_picture.hpp"

namespace runnel {
namespace {

/// Limits in pixels. A smaller ball could miss every pixel; a larger one would hit llvmpipe's cap.
constexpr double smallest_radius = 0.75;
constexpr double largest_radius = 100;

}  // namespace

Picture draw_balls(Device& device, const Array& positions, const Balls& balls,
                   const ViewSettings& settings, const Compositor& compositor) {
    const CellSource particles = particles_of(device, positions);
    if (balls.colors.rank != 1 || balls.colors.size[0] != particles.count()) {
        throw_input_error("{} balls cannot take their colours from {}", particles.count(),
                          describe(balls.colors.values.shape()));
    }
    const CellSource colors(device, balls.colors.values, balls.colors.components, 0,
                            particles.count());
    const Canvas canvas(device, settings);
    const Camera camera = settings.camera
                              ? *settings.camera
                              : frame_particles(device, positions, settings, compositor);
    const double radius = balls.radius * std::min(settings.width, settings.height) / camera.span;
    const CellSource& wider = positions.bytes() >= balls.colors.values.bytes() ? particles : colors;

    for (const IndexRange& band : canvas.bands(compositor)) {
        const Array nearest = device.allocate(DType::uint32, {band.count, settings.width});
        fill_with_zeros(nearest);
        for (const IndexRange& window : wider.windows(0, particles.count())) {
            const Array levels = device.allocate(DType::uint32, {window.count});
            Arguments arguments = level_arguments(balls.range, false);
            arguments.push_back({"levels", writes(levels)});
            colors.launch("render/ball_levels.comp", window, window.count, arguments);

            arguments = footprint_arguments(camera, settings, band,
                                            std::clamp(radius, smallest_radius, largest_radius));
            arguments.insert(arguments.end(), {{"levels", reads(levels)},
                                               {"nearest", writes(nearest)},
                                               {"away", camera.axes()[2]}});
            particles.launch("render/balls.comp", window, window.count, arguments);
        }
        compositor.merge(device, nearest, {0, particles.count() == 0 ? 0 : nearest.size()},
                         Compositor::Merge::max);
        if (!compositor.paints()) continue;
        canvas.paint("render/paint_balls.comp", band, {{"nearest", reads(nearest)}});
    }
    return {canvas.pixels(), balls.range};
}

}  // namespace runnel
