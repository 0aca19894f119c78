#include <array>
#include <cmath>

#include "bench/ceilings.hpp"
#include "bench/problem.hpp"
#include "bench/sketch_race.hpp"
#include "bench/workloads.hpp"
#include "runnel/core/format.hpp"

namespace runnel::bench {
namespace {

constexpr double nbody_dt = 0.01;
constexpr double softening = 0.01;

/// Rows of x, y, z and mass, filling a cube. The masses add up to about 1.
HostArray random_bodies(const Device& device, int64_t count) {
    HostArray bodies = noise_array(device, {count, 4}, 1);
    const auto values = bodies.values<float>();
    for (size_t mass = 3; mass < values.size(); mass += 4) {
        values[mass] = (1 + values[mass] / 2) / static_cast<float>(count);
    }
    return bodies;
}

std::array<double, 3> acceleration_of(int64_t body, std::span<const float> bodies) {
    std::array<double, 3> total{};
    for (size_t other = 0; other < bodies.size(); other += 4) {
        std::array<double, 3> offset{};
        double square = softening * softening;
        for (int axis = 0; axis < 3; ++axis) {
            offset[axis] = double{bodies[other + axis]} - bodies[4 * body + axis];
            square += offset[axis] * offset[axis];
        }
        const double strength = bodies[other + 3] / (square * std::sqrt(square));
        for (int axis = 0; axis < 3; ++axis) total[axis] += strength * offset[axis];
    }
    return total;
}

/// One leapfrog step from rest, so that the velocities hold nothing but the forces. The second
/// kick starts from the device's positions: moving every body in float64 would take minutes.
double check_gravity(const HostArray& start, SketchRun& simulation, const Row& row) {
    simulation.step(1);
    const HostArray position = simulation.read("position");
    const HostArray velocity = simulation.read("velocity");
    Comparison positions;
    Comparison velocities;
    for (const int64_t body : spread_indices(row.size, 64)) {
        const auto before = acceleration_of(body, start.values<float>());
        const auto after = acceleration_of(body, position.values<float>());
        for (int axis = 0; axis < 3; ++axis) {
            positions.add(
                position.values<float>()[4 * body + axis],
                start.values<float>()[4 * body + axis] + nbody_dt * nbody_dt / 2 * before[axis]);
            velocities.add(velocity.values<float>()[3 * body + axis],
                           nbody_dt / 2 * (before[axis] + after[axis]));
        }
    }
    return std::max(positions.checked_error(row, 1e-6), velocities.checked_error(row, 1e-4));
}

}  // namespace

void run_nbody(Device& device, const Settings& settings, Report report) {
    const int64_t count = choose_size(device, settings, 270'336, 2048);
    const HostArray start = random_bodies(device, count);
    RunOptions options{.params = {{"dt", format_text("{}", nbody_dt)},
                                  {"softening", format_text("{}", softening)},
                                  {"G", "1"}}};
    options.inputs.emplace("position", LoadedArray{start});
    options.inputs.emplace("velocity", LoadedArray{HostArray(DType::float32, {count, 3})});
    const SketchRace race{.benchmark = "nbody",
                          .size = count,
                          .unit = "Gpairs/s",
                          .options = std::move(options),
                          .check = std::bind_front(check_gravity, std::cref(start)),
                          .steps = 1,
                          .items_per_step = std::pow(static_cast<double>(count), 2),
                          .ceiling = measure_fma(device).rate / operations_per_pair};
    race_backends(device, race, settings.backend, report);
}

}  // namespace runnel::bench
