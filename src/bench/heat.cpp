#include "bench/heat.hpp"

#include "bench/ceilings.hpp"
#include "bench/problem.hpp"
#include "bench/sketch_race.hpp"
#include "runnel/core/format.hpp"

namespace runnel::bench {
namespace {

/// A multiple of the usual fusion depths, so that no run ends in a short pass.
constexpr int64_t steps = 48;
constexpr double rate = 0.2;
constexpr uint32_t seed = 1;
constexpr int64_t patch_side = 32;
constexpr double bytes_per_cell = 2 * sizeof(float);

int64_t wrapped_index(int64_t x, int64_t y, int64_t size) {
    const auto wrap = [&](int64_t place) { return (place % size + size) % size; };
    return wrap(y) * size + wrap(x);
}

/// Steps one patch in float64, with a halo that loses a ring of cells at each step.
void compare_patch(std::span<const float> result, int64_t size, int64_t left, int64_t top,
                   Comparison& comparison) {
    constexpr int64_t side = patch_side + 2 * steps;
    const auto for_each_cell = [&](int64_t margin, const auto& visit) {
        for (int64_t y = margin; y < side - margin; ++y) {
            for (int64_t x = margin; x < side - margin; ++x) visit(x, y, y * side + x);
        }
    };
    const auto grid_index = [&](int64_t x, int64_t y) {
        return wrapped_index(left - steps + x, top - steps + y, size);
    };

    std::vector<double> u(side * side);
    std::vector<double> next(side * side);
    for_each_cell(0,
                  [&](int64_t x, int64_t y, int64_t at) { u[at] = noise(grid_index(x, y), seed); });
    for (int64_t step = 1; step <= steps; ++step) {
        for_each_cell(step, [&](int64_t /*x*/, int64_t /*y*/, int64_t at) {
            const double around = u[at - 1] + u[at + 1] + u[at - side] + u[at + side];
            next[at] = u[at] + rate * (around - 4 * u[at]);
        });
        std::swap(u, next);
    }
    for_each_cell(steps, [&](int64_t x, int64_t y, int64_t at) {
        comparison.add(result[grid_index(x, y)], u[at]);
    });
}

/// Checks patches all over the grid; those at its rim reach across the wrap.
double check(Simulation& simulation, const Row& row) {
    simulation.step(steps);
    const HostArray result = simulation.read("u");
    const std::vector<int64_t> centres = spread_indices(row.size, 12);
    Comparison comparison;
    for (const int64_t y : centres) {
        for (const int64_t x : centres) {
            compare_patch(result.values<float>(), row.size, x - patch_side / 2, y - patch_side / 2,
                          comparison);
        }
    }
    return comparison.checked_error(row, 1e-5);
}

}  // namespace

void run_heat(Device& device, const Settings& settings,
              const std::function<void(const Row&)>& report) {
    const int64_t size = choose_size(device, settings, 16384, 256);
    SimulationOptions options{.params = {{"rate", format_text("{}", rate)}}};
    options.inputs.emplace("u", LoadedArray{noise_array(device, {size, size}, seed)});
    const SketchRace race{.benchmark = "heat",
                          .size = size,
                          .unit = "Gcells/s",
                          .options = std::move(options),
                          .check = check,
                          .steps = steps,
                          .items_per_step = static_cast<double>(size * size),
                          .ceiling = measure_copy(device).rate / bytes_per_cell};
    race_backends(device, race, settings.backend, report);
}

}  // namespace runnel::bench
