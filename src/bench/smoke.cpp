// The benchmark of the smoke sketch. Its pressure depends on every cell, so the check solves for
// none. It advects in float64, and then requires what defines the projection: that it changes the
// velocity by a field with no curl, and leaves no divergence and no flow through the walls.

#include <array>
#include <cmath>

#include "bench/ceilings.hpp"
#include "bench/problem.hpp"
#include "bench/sketch_race.hpp"
#include "bench/workloads.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::bench {
namespace {

constexpr uint32_t air_seed = 1;
constexpr uint32_t dye_seed = 2;
constexpr double smoke_bytes_per_cell = 24;

/// The first step up to its projection, with the sketch's default params, a cell at a time. Parts 0
/// and 1 are the velocity through the cell's left and upper faces, and part 2 is the dye.
class Plume {
public:
    explicit Plume(int size) : size_(size) {}

    double advected(int part, int x, int y) const {
        if (part < 2 && (part == 0 ? x : y) % size_ == 0) return 0;
        const Point stagger{part == 0 ? -0.5 : 0, part == 1 ? -0.5 : 0};
        const Point here{x + stagger[0], y + stagger[1]};
        const Point first = flow(here);
        const Point middle = flow({here[0] - first[0] / 2, here[1] - first[1] / 2});
        Point from{};
        for (const int axis : {0, 1}) {
            from.at(axis) =
                std::clamp(here.at(axis) - middle.at(axis), -0.5, size_ - 0.5) - stagger.at(axis);
        }
        return cubic(from[1], part, [&](int row) {
            return cubic(from[0], part, [&](int column) { return mirrored(part, column, row); });
        });
    }

private:
    using Point = std::array<double, 2>;
    static constexpr double viscosity = 0.00005;
    static constexpr double source = 6;
    static constexpr double fading = 0.15;

    double velocity(int part, int x, int y) const {
        if (std::min(x, y) < 0 || std::max(x, y) >= size_) return 0;
        return noise(2 * (int64_t{y} * size_ + x) + part, air_seed);
    }

    double dye(int x, int y) const {
        return std::abs(noise(int64_t{std::max(y, 0)} * size_ + x, dye_seed));
    }

    /// The velocity at a point, which with the default dt is in cells a step.
    Point flow(const Point& at) const {
        const auto linear = [&](int part) {
            const double x = std::clamp(at[0], 0.0, size_ - 1.0) + (part == 0 ? 0.5 : 0);
            const double y = std::clamp(at[1], 0.0, size_ - 1.0) + (part == 1 ? 0.5 : 0);
            const auto column = static_cast<int>(x);
            const auto row = static_cast<int>(y);
            const auto along = [&](int line) {
                return std::lerp(velocity(part, column, line), velocity(part, column + 1, line),
                                 x - column);
            };
            return std::lerp(along(row), along(row + 1), y - row);
        };
        return {linear(0), linear(1)};
    }

    double forced(int part, int x, int y) const {
        const double dt = 1.0 / size_;
        if (part == 2) {
            const double distance = std::hypot((x + 0.5) / size_ - 0.5, (y + 0.5) / size_ - 0.92);
            const double t = std::clamp((distance - 0.02) / 0.03, 0.0, 1.0);
            const double inflow = source * (1 - t * t * (3 - 2 * t));
            return (1 - (1 - dye(x, y)) * std::exp(-dt * inflow)) * std::exp(-dt * fading);
        }
        const auto slipping = [&](int column, int row) {
            return part == 0 ? velocity(0, column, std::clamp(row, 0, size_ - 1))
                             : velocity(1, std::clamp(column, 0, size_ - 1), row);
        };
        const double laplacian = slipping(x - 1, y) + slipping(x + 1, y) + slipping(x, y - 1) +
                                 slipping(x, y + 1) - 4 * slipping(x, y);
        const double lift = part == 1 ? (dye(x, y) + dye(x, y - 1)) / 2 : 0;
        return slipping(x, y) + dt * (viscosity * size_ * size_ * laplacian - lift);
    }

    /// Beyond a wall, the velocity through it is odd, and all else is even.
    double mirrored(int part, int x, int y) const {
        std::array at{x, y};
        double sign = 1;
        for (const int axis : {0, 1}) {
            int& index = at.at(axis);
            if (axis == part && index % size_ == 0) return 0;
            if (index >= 0 && index < size_) continue;
            index = (index < 0 ? 0 : 2 * size_) - index - (axis == part ? 0 : 1);
            if (axis == part) sign = -sign;
        }
        return sign * forced(part, at[0], at[1]);
    }

    /// Catmull-Rom interpolation, in which the dye may not overshoot.
    static double cubic(double at, int part, const std::function<double(int)>& value) {
        const auto whole = static_cast<int>(std::floor(at));
        const double t = at - whole;
        const double a = value(whole);
        const double b = value(whole + 1);
        const double slope_a = (b - value(whole - 1)) / 2;
        const double slope_b = (value(whole + 2) - a) / 2;
        const double curve =
            std::lerp(a, b, t * t * (3 - 2 * t)) + t * (1 - t) * ((1 - t) * slope_a - t * slope_b);
        return part == 2 ? std::clamp(curve, std::min(a, b), std::max(a, b)) : curve;
    }

    int size_;
};

double check_smoke(SketchRun& simulation, const Row& row) {
    simulation.step(1);
    const HostArray dye = simulation.read("dye");
    const HostArray velocity = simulation.read("velocity");
    const auto size = static_cast<int>(row.size);
    const Plume plume(size);
    const auto result = [&](int part, int x, int y) -> double {
        return std::max(x, y) < size ? velocity.values<float>()[2 * (y * row.size + x) + part] : 0;
    };
    const auto curl = [](const auto& field, int x, int y) {
        return field(1, x, y) - field(1, x - 1, y) - field(0, x, y) + field(0, x, y - 1);
    };
    const auto advected = std::bind_front(&Plume::advected, plume);
    Comparison comparison;
    for (const int64_t line : spread_indices(size, 48)) {
        for (const int64_t column : spread_indices(size, 48)) {
            const auto x = static_cast<int>(column);
            const auto y = static_cast<int>(line);
            comparison.add(dye.values<float>()[line * size + column], plume.advected(2, x, y));
            comparison.add(
                result(0, x + 1, y) - result(0, x, y) + result(1, x, y + 1) - result(1, x, y), 0);
            if (x == 0) comparison.add(result(0, x, y), 0);
            if (y == 0) comparison.add(result(1, x, y), 0);
            if (x > 0 && y > 0) comparison.add(curl(result, x, y), curl(advected, x, y));
        }
    }
    // The sketch holds places as floats, whose rounding grows with the grid.
    return comparison.checked_error(row, 1e-5 + 0x1p-22 * size);
}

void race_smoke(Device& device, const std::string& name, int64_t size, const Settings& settings,
                Report report) {
    RunOptions options;
    HostArray dye = noise_array(device, {size, size}, dye_seed);
    for (float& value : dye.values<float>()) value = std::abs(value);
    options.inputs.emplace("dye", LoadedArray{std::move(dye)});
    options.inputs.emplace("velocity", LoadedArray{noise_array(device, {size, size, 2}, air_seed)});
    const SketchRace race{.benchmark = name,
                          .sketch = load_builtin_sketch("smoke"),
                          .size = size,
                          .unit = "Gcells/s",
                          .options = std::move(options),
                          .check = check_smoke,
                          .steps = 12,
                          .items_per_step = static_cast<double>(size * size),
                          .ceiling = copy_rate(device) / smoke_bytes_per_cell,
                          .is_grid = true};
    race_backends(device, race, settings.backend, report);
}

}  // namespace

void run_smoke(Device& device, const Settings& settings, Report report) {
    race_smoke(device, "smoke", choose_size(device, settings, 2048, 64), settings, report);
}

void run_smoke_step(Device& device, const Settings& settings, Report report) {
    const int64_t size = choose_size(device, settings, 128, 128);
    race_smoke(device, "smoke-step", size, settings, as_step_time(size * size, report));
}

}  // namespace runnel::bench
