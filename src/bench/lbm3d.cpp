#include <array>

#include "bench/ceilings.hpp"
#include "bench/problem.hpp"
#include "bench/sketch_race.hpp"
#include "bench/workloads.hpp"
#include "runnel/core/format.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::bench {
namespace {

using Site = std::array<int64_t, 3>;

constexpr double viscosity = 0.02;
constexpr float speed = 0.02F;
constexpr uint32_t lattice_seed = 1;
constexpr int checked_steps = 3;

/// How the populations are held in memory.
struct LatticeStorage {
    std::string benchmark;
    /// The value of the sketch's `storage`.
    std::string choice;
    double bytes_each;
    double tolerance;
};

struct Fluid {
    double density = 0;
    std::array<double, 3> velocity{};
};

/// A D3Q19 reference in float64, which traces one cell's populations back to the first step.
class Reference {
public:
    explicit Reference(int64_t size) : size_(size) {
        for (int64_t code = 0; code < 27; ++code) {
            const Site direction{code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
            if (direction[0] * direction[1] * direction[2] == 0) directions_.push_back(direction);
        }
    }

    Fluid fluid(const Site& cell, int step) const {
        Fluid sum{.density = step == 0 ? 1.0 : 0.0};
        if (step == 0) {
            for (int axis = 0; axis < 3; ++axis)
                sum.velocity[axis] = speed * noise(3 * index_of(cell) + axis, lattice_seed);
            return sum;
        }
        for (const Site& direction : directions_) {
            const double amount = arriving(cell, direction, step);
            sum.density += amount;
            for (int axis = 0; axis < 3; ++axis)
                sum.velocity[axis] += amount * static_cast<double>(direction[axis]);
        }
        return sum;
    }

    int64_t index_of(const Site& cell) const {
        const auto wrap = [&](int64_t place) { return (place % size_ + size_) % size_; };
        return (wrap(cell[2]) * size_ + wrap(cell[1])) * size_ + wrap(cell[0]);
    }

private:
    static double equilibrium(const Fluid& fluid, const Site& direction) {
        constexpr std::array weights{1.0 / 3, 1.0 / 18, 1.0 / 36};
        double along = 0;
        double squared = 0;
        int64_t length = 0;
        for (int axis = 0; axis < 3; ++axis) {
            along += static_cast<double>(direction[axis]) * fluid.velocity[axis];
            squared += fluid.velocity[axis] * fluid.velocity[axis];
            length += std::abs(direction[axis]);
        }
        return weights.at(length) *
               (fluid.density + 3 * along + 4.5 * along * along - 1.5 * squared);
    }

    double arriving(const Site& cell, const Site& direction, int step) const {
        const Site from{cell[0] - direction[0], cell[1] - direction[1], cell[2] - direction[2]};
        const double settled = equilibrium(fluid(from, step - 1), direction);
        if (step == 1) return settled;
        const double before = arriving(from, direction, step - 1);
        return before + (settled - before) / (3 * viscosity + 0.5);
    }

    int64_t size_;
    std::vector<Site> directions_;
};

double check_lattice(double tolerance, SketchRun& simulation, const Row& row) {
    simulation.step(checked_steps);
    const HostArray velocity = simulation.read("velocity");
    const Reference reference(row.size);
    const std::vector<int64_t> places = spread_indices(row.size, 4);
    const size_t count = places.size();
    Comparison comparison;
    for (size_t at = 0; at < count * count * count; ++at) {
        const Site cell{places[at % count], places[at / count % count], places[at / count / count]};
        const Fluid fluid = reference.fluid(cell, checked_steps);
        for (int axis = 0; axis < 3; ++axis) {
            comparison.add(velocity.values<float>()[3 * reference.index_of(cell) + axis],
                           fluid.velocity[axis]);
        }
    }
    return comparison.checked_error(row, tolerance);
}

void race_lattice(Device& device, const LatticeStorage& storage, const Settings& settings,
                  Report report) {
    const int64_t size = choose_size(device, settings, 256, 24);
    HostArray start = noise_array(device, {size, size, size, 3}, lattice_seed);
    for (float& value : start.values<float>()) value *= speed;
    RunOptions options{
        .params = {{"viscosity", format_text("{}", viscosity)}, {"storage", storage.choice}}};
    options.inputs.emplace("velocity", LoadedArray{std::move(start)});
    const SketchRace race{.benchmark = storage.benchmark,
                          .sketch = load_builtin_sketch("lbm3d"),
                          .size = size,
                          .unit = "Mcells/s",
                          .options = std::move(options),
                          .check = std::bind_front(check_lattice, storage.tolerance),
                          .steps = 4,
                          .items_per_step = static_cast<double>(size * size * size),
                          .ceiling = 1e3 * copy_rate(device) / (2 * 19 * storage.bytes_each),
                          .items_per_unit = 1e6,
                          .is_grid = true};
    race_backends(device, race, settings.backend, report);
}

}  // namespace

void run_lbm3d(Device& device, const Settings& settings, Report report) {
    race_lattice(device, {"lbm3d", "full", 4, 1e-5}, settings, report);
}

void run_half_lbm3d(Device& device, const Settings& settings, Report report) {
    // The populations are stored at the start and after each step, and a half keeps 11 bits.
    const double tolerance = (checked_steps + 1) * 0x1p-11;
    race_lattice(device, {"lbm3d-half", "half", 2, tolerance}, settings, report);
}

}  // namespace runnel::bench
