#include <array>
#include <cmath>

#include "bench/problem.hpp"
#include "bench/sketch_race.hpp"
#include "bench/workloads.hpp"

namespace runnel::bench {
namespace {

constexpr double cutoff = 2.5;

/// The float64 reference for the force on an atom, summed over all the others.
std::array<double, 3> force_on(int64_t atom, std::span<const float> positions, double box) {
    std::array<double, 3> total{};
    for (size_t other = 0; other < positions.size(); other += 3) {
        std::array<double, 3> apart{};
        double squared = 0;
        for (int axis = 0; axis < 3; ++axis) {
            apart[axis] = double{positions[3 * atom + axis]} - positions[other + axis];
            apart[axis] -= box * std::round(apart[axis] / box);
            squared += apart[axis] * apart[axis];
        }
        if (squared == 0 || squared >= cutoff * cutoff) continue;
        const double strength = 48 * std::pow(squared, -7) - 24 * std::pow(squared, -4);
        for (int axis = 0; axis < 3; ++axis) total[axis] += strength * apart[axis];
    }
    return total;
}

/// The crystal melts first, since a liquid's uneven cells are what users time.
double check_liquid(int64_t melting_steps, SketchRun& simulation, const Row& row) {
    simulation.step(melting_steps);
    const HostArray position = simulation.read("position");
    const HostArray force = simulation.read("force");
    const auto box = static_cast<float>(simulation.params().at("box"));
    Comparison comparison;
    for (const int64_t atom : spread_indices(row.size, 32)) {
        const auto expected = force_on(atom, position.values<float>(), box);
        for (int axis = 0; axis < 3; ++axis)
            comparison.add(force.values<float>()[3 * atom + axis], expected[axis]);
    }
    // A distance across the box's edge is rounded to a float of the box's size.
    return comparison.checked_error(row, 1e-3);
}

}  // namespace

void run_lennard_jones(Device& device, const Settings& settings, Report report) {
    const int64_t atoms = choose_size(device, settings, 1'000'000, 864);
    const SketchRace race{
        .benchmark = "lennard-jones",
        .size = atoms,
        .unit = "Matoms/s",
        .options = {.params = {{"n", std::to_string(atoms)},
                               {"density", "0.84"},
                               {"cutoff", "2.5"},
                               {"kT", "2"}}},
        .check = std::bind_front(check_liquid, device.engine().capabilities().software ? 50 : 300),
        .steps = 4,
        .items_per_step = static_cast<double>(atoms),
        .items_per_unit = 1e6};
    race_backends(device, race, settings.backend, report);
}

}  // namespace runnel::bench
