#include "runnel/render/particle_picture.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/lattice.hpp"

namespace runnel {
namespace {

constexpr int64_t framing_samples = 8192;
/// Framing ignores one particle in this many on each side, so that outliers do not move it.
constexpr size_t stray_ratio = 50;
constexpr double frame_margin = 1.25;

int components_of(const Array& positions) {
    const Shape& shape = positions.shape();
    if (shape.size() != 2 || shape[1] < 2 || shape[1] > 4 ||
        kind_of(positions.dtype()) != DTypeKind::real) {
        throw_input_error("particle positions are Nx2, Nx3 or Nx4 floats, not {}", describe(shape));
    }
    return static_cast<int>(shape[1]);
}

/// The coordinates of evenly spread particles, leaving out those that are not finite.
std::array<std::vector<double>, 3> sample_positions(Device& device, const Array& positions,
                                                    const Compositor& compositor) {
    const int components = components_of(positions);
    const int64_t count = compositor.all_rows(positions.shape()[0]);
    // The stride is odd, so that it does not sample just one of two interleaved groups.
    const int64_t stride = ceil_div(count, framing_samples) | 1;
    const Lattice every{.count = {ceil_div(count, stride), 1, 1}, .stride = {stride, 1, 1}};
    const GridArray slab(positions, components);
    const Array own = gather(device, slab, SlabLattice(every, slab, compositor).lattice);
    const std::vector<double> samples =
        compositor.joined(convert(download(device, own), DType::float64).values<double>());
    std::array<std::vector<double>, 3> axes;
    for (size_t at = 0; at < samples.size(); at += components) {
        const auto point = std::span(samples).subspan(at, std::min(components, 3));
        if (!std::ranges::all_of(point, [](double x) { return std::isfinite(x); })) continue;
        for (size_t axis = 0; axis < 3; ++axis)
            axes[axis].push_back(axis < point.size() ? point[axis] : 0);
    }
    return axes;
}

/// The radius in pixels. More particles get smaller sprites, which keeps detail and bounds the
/// cost.
double sprite_radius(double crowd, const ViewSettings& settings) {
    const double side = std::min(settings.width, settings.height);
    return std::clamp(side * 0.06 * std::pow(crowd, -0.2), 1.5, 64.0);
}

/// How many sprites must overlap to reach the top of the color map.
double sprites_at_full_light(double crowd) {
    return std::max(1.0, std::pow(crowd, 0.6) / 8);
}

}  // namespace

Camera frame_particles(Device& device, const Array& positions, const ViewSettings& settings,
                       const Compositor& compositor) {
    if (settings.range) {
        const auto [low, high] = *settings.range;
        const double middle = (low + high) / 2;
        return {{middle, middle, middle}, high - low};
    }
    auto axes = sample_positions(device, positions, compositor);
    Camera camera;
    if (axes[0].empty()) return camera;
    Point widths{};
    for (size_t axis = 0; axis < 3; ++axis) {
        std::vector<double>& values = axes[axis];
        std::ranges::sort(values);
        const size_t strays = values.size() / stray_ratio;
        const double low = values[strays];
        const double high = values[values.size() - 1 - strays];
        camera.center[axis] = (low + high) / 2;
        widths[axis] = high - low;
    }
    const double units_per_pixel =
        std::max(widths[0] / settings.width, widths[1] / settings.height);
    if (units_per_pixel > 0) {
        camera.span = frame_margin * units_per_pixel * std::min(settings.width, settings.height);
    }
    return camera;
}

CellSource particles_of(Device& device, const Array& positions) {
    const int components = components_of(positions);
    return {device, positions, components, 0, positions.shape()[0]};
}

Arguments footprint_arguments(const Camera& camera, const ViewSettings& settings,
                              const IndexRange& band, double radius) {
    const auto [right, down, away] = camera.axes();
    return {{"size", std::array{settings.width, settings.height}},
            {"first_row", band.first},
            {"rows", band.count},
            {"center", camera.center},
            {"right", right},
            {"down", down},
            {"pixels_per_unit", std::min(settings.width, settings.height) / camera.span},
            {"radius", radius}};
}

Picture draw_particles(Device& device, const Array& positions, const ViewSettings& settings,
                       const Compositor& compositor) {
    const CellSource particles = particles_of(device, positions);
    const Canvas canvas(device, settings);
    const Camera camera = settings.camera
                              ? *settings.camera
                              : frame_particles(device, positions, settings, compositor);
    const auto crowd =
        static_cast<double>(std::max<int64_t>(1, compositor.all_rows(particles.count())));

    for (const IndexRange& band : canvas.bands(compositor)) {
        const Array light = device.allocate(DType::uint32, {band.count, settings.width});
        fill_with_zeros(light);
        for (const IndexRange& window : particles.windows(0, particles.count())) {
            Arguments arguments =
                footprint_arguments(camera, settings, band, sprite_radius(crowd, settings));
            arguments.push_back({"light", writes(light)});
            particles.launch("render/sprites.comp", window, window.count, arguments);
        }
        compositor.merge(device, light, {0, particles.count() == 0 ? 0 : light.size()},
                         Compositor::Merge::saturating_sum);
        if (!compositor.paints()) continue;
        canvas.paint("render/paint_light.comp", band,
                     {{"light", reads(light)}, {"full_light", sprites_at_full_light(crowd)}});
    }
    return {canvas.pixels()};
}

}  // namespace runnel
