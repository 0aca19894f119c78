#include "runnel/render/particle_picture.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/canvas.hpp"
#include "runnel/render/cell_source.hpp"

namespace runnel {
namespace {

constexpr int64_t framing_samples = 8192;
/// On each side, one particle in this many may stray without moving the frame.
constexpr size_t stray_ratio = 50;
constexpr double frame_margin = 1.25;

/// Where coordinates land in the picture.
struct Frame {
    std::array<double, 2> centre{};
    double pixels_per_unit = 1;
};

/// The x and the y of evenly spread particles, leaving out those that are not finite.
std::array<std::vector<float>, 2> sample_positions(Device& device, const CellSource& particles) {
    std::array<std::vector<float>, 2> axes;
    if (particles.count() == 0) return axes;
    // Odd, so that it does not pick one of two interleaved groups.
    const int64_t stride = ceil_div(particles.count(), framing_samples) | 1;
    const int64_t count = ceil_div(particles.count(), stride);
    const Array samples = device.allocate(DType::float32, {count, 2});
    for (const CellWindow& window : particles.windows(0, particles.count())) {
        particles.launch(
            "render/sample_positions.comp", window, count,
            {{"samples", writes(samples)}, {"sample_count", count}, {"stride", stride}});
    }
    const HostArray downloaded = download(device, samples);
    const std::span<const float> values = downloaded.values<float>();
    for (size_t index = 0; index < values.size(); index += 2) {
        if (!std::isfinite(values[index]) || !std::isfinite(values[index + 1])) continue;
        axes[0].push_back(values[index]);
        axes[1].push_back(values[index + 1]);
    }
    return axes;
}

Frame frame_on_bulk(Device& device, const CellSource& particles, const ViewSettings& settings) {
    auto axes = sample_positions(device, particles);
    Frame frame;
    if (axes[0].empty()) return frame;
    const std::array sides{settings.width, settings.height};
    double units_per_pixel = 0;
    for (size_t axis = 0; axis < 2; ++axis) {
        std::vector<float>& values = axes[axis];
        std::ranges::sort(values);
        const size_t strays = values.size() / stray_ratio;
        const double low = values[strays];
        const double high = values[values.size() - 1 - strays];
        frame.centre[axis] = (low + high) / 2;
        units_per_pixel = std::max(units_per_pixel, frame_margin * (high - low) / sides[axis]);
    }
    if (units_per_pixel > 0) frame.pixels_per_unit = 1 / units_per_pixel;
    return frame;
}

Frame frame_on_range(const ValueRange& range, const ViewSettings& settings) {
    const double middle = (range[0] + range[1]) / 2;
    return {{middle, middle}, std::min(settings.width, settings.height) / (range[1] - range[0])};
}

/// In pixels. A crowd gets smaller sprites, which keeps both its detail and its cost in bounds.
double sprite_radius(double crowd, const ViewSettings& settings) {
    const double side = std::min(settings.width, settings.height);
    return std::clamp(side * 0.06 * std::pow(crowd, -0.2), 1.5, 64.0);
}

/// How many sprites must overlap to reach the top of the colour map.
double sprites_at_full_light(double crowd) {
    return std::max(1.0, std::pow(crowd, 0.6) / 8);
}

}  // namespace

Array draw_particles(Device& device, const Array& positions, const ViewSettings& settings) {
    const Shape& shape = positions.shape();
    if (shape.size() != 2 || shape[1] < 2 || shape[1] > 4) {
        refuse("particle positions are Nx2, Nx3 or Nx4, not {}", describe(shape));
    }
    const Canvas canvas(device, settings);
    const CellSource particles(device, positions, static_cast<int>(shape[1]), 0, shape[0]);
    const Frame frame = settings.range ? frame_on_range(*settings.range, settings)
                                       : frame_on_bulk(device, particles, settings);
    const auto crowd = static_cast<double>(std::max<int64_t>(1, particles.count()));

    for (const PixelBand& band : canvas.bands()) {
        const Array light = device.allocate(DType::uint32, {band.rows, settings.width});
        fill_with_zeros(light);
        for (const CellWindow& window : particles.windows(0, particles.count())) {
            particles.launch("render/sprites.comp", window, window.count,
                             {{"light", writes(light)},
                              {"size", std::array{settings.width, settings.height}},
                              {"first_row", band.first_row},
                              {"rows", band.rows},
                              {"centre", frame.centre},
                              {"pixels_per_unit", frame.pixels_per_unit},
                              {"radius", sprite_radius(crowd, settings)}});
        }
        canvas.paint("render/paint_light.comp", band,
                     {{"light", reads(light)}, {"full_light", sprites_at_full_light(crowd)}});
    }
    return canvas.pixels();
}

}  // namespace runnel
