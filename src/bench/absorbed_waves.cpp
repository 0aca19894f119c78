// The benchmarks of the fdtd and seismic sketches, whose waves end in perfectly matched layers.

#include <cmath>
#include <numbers>

#include "bench/problem.hpp"
#include "bench/stencil_race.hpp"
#include "bench/workloads.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::bench {
namespace {

/// Yee's scheme in Berenger's layers, with the sketch's default params.
struct Light {
    enum Component { ez, hx, hy, ez_x, dielectric };
    static constexpr double courant = 0.5;
    static constexpr double permittivity = 2.25;
    static constexpr double wavelength = 14;

    int64_t layer;
    Place source;

    /// Steps a value that lies `stagger` past its cell along `axis`.
    double advanced(const Cell& cell, size_t axis, double stagger, double value,
                    double change) const {
        const double place = static_cast<double>(cell.place.at(axis)) + stagger;
        const double from_edge =
            std::min(place, static_cast<double>(cell.patch.grid.at(axis)) - place);
        const auto thickness = static_cast<double>(layer);
        const double loss =
            from_edge < thickness ? 1.2 * courant * std::pow(1 - from_edge / thickness, 3) : 0;
        return ((1 - loss) * value + change) / (1 + loss);
    }

    void magnetic(const Cell& cell, std::span<double> next) const {
        next[hx] = advanced(cell, 1, 0.5, cell(hx), courant * (cell(ez) - cell(ez, 0, 1)));
        next[hy] = advanced(cell, 0, 0.5, cell(hy), courant * (cell(ez, 1, 0) - cell(ez)));
    }

    void electric(const Cell& cell, std::span<double> next) const {
        next[ez] = next[ez_x] = 0;
        if (!cell.is_inside(-1, -1)) return;
        const double gain = courant / std::lerp(1.0, permittivity, cell(dielectric));
        next[ez_x] = advanced(cell, 0, 0, cell(ez_x), gain * (cell(hy) - cell(hy, -1, 0)));
        next[ez] = next[ez_x] +
                   advanced(cell, 1, 0, cell(ez) - cell(ez_x), gain * (cell(hx, 0, -1) - cell(hx)));
        if (cell.place != source) return;
        const double periods = courant * (static_cast<double>(cell.step) + 0.5) / wavelength;
        const double ramp = std::min(periods / 3, 1.0);
        next[ez] += gain * wavelength * ramp * ramp * (3 - 2 * ramp) *
                    std::sin(2 * std::numbers::pi * periods);
    }
};

Stencil light_stencil(int64_t width, int64_t height) {
    const Light light{std::min<int64_t>(12, (height - 1) / 2), {width / 8, height / 2, 0}};
    return {.name = "fdtd",
            .sketch = load_builtin_sketch("fdtd"),
            .shape = {height, width},
            .edge = Edge::zero,
            .fields = {{"ez", 1, -1, 1}, {"h", 2, -1, 1}, {"ez_x", 1, -1, 1}, {"dielectric"}},
            .params = {{"pml", std::to_string(light.layer)}},
            .passes = {{1, std::bind_front(&Light::magnetic, light)},
                       {1, std::bind_front(&Light::electric, light)}},
            .bytes_per_cell = 36,
            .checked_steps = 24,
            .patches = 5,
            .landmarks = {light.source}};
}

/// Acoustic waves in Grote and Sim's layers, with the sketch's default params.
struct Survey {
    enum Component { pressure, previous, memory_x, memory_y, velocity };
    static constexpr double layer = 20;
    static constexpr double dt = 0.001;
    static constexpr double spacing = 10;
    static constexpr double frequency = 15;

    Place source;

    /// Half the damping in a step along `axis`, `shift` past the cell. The top has no layer.
    static double loss(const Cell& cell, int axis, double shift) {
        const double place = static_cast<double>(cell.place.at(axis)) + shift;
        const auto extent = static_cast<double>(cell.patch.grid.at(axis));
        const double from_edge = std::min(axis == 0 ? place : extent, extent - 1 - place);
        return 3 / layer * std::pow(std::clamp(1 - from_edge / layer, 0.0, 1.0), 2);
    }

    /// The memory at the pressure's time, on the face that follows the cell `back` before this one.
    static double face(const Cell& cell, int axis, int back) {
        const auto along = [&](int component, int offset) {
            return axis == 0 ? cell(component, offset, 0) : cell(component, 0, offset);
        };
        if (cell.place.at(axis) < back) return 0;
        const double own = loss(cell, axis, 0.5 - back);
        const double slope = along(pressure, 1 - back) - along(pressure, -back);
        return (along(memory_x + axis, -back) + (loss(cell, 1 - axis, 0) - own) * slope) /
               (1 + own);
    }

    void update(const Cell& cell, std::span<double> next) const {
        const auto row = static_cast<int>(cell.place[1]);
        double forcing = 0;
        for (int k = 1; k <= 4; ++k) {
            const double above =
                row >= k ? cell(pressure, 0, -k) : -cell(pressure, 0, k - 1 - 2 * row);
            forcing +=
                eighth_order_weights.at(k - 1) * (cell(pressure, -k) + cell(pressure, k) + above +
                                                  cell(pressure, 0, k) - 4 * cell(pressure));
        }
        if (cell.place == source) {
            const double square = std::pow(
                std::numbers::pi * (frequency * dt * static_cast<double>(cell.step) - 1.5), 2);
            forcing += (1 - 2 * square) * std::exp(-square);
        }
        for (const int axis : {0, 1}) {
            const double after = face(cell, axis, 0);
            forcing += after - face(cell, axis, 1);
            next[memory_x + axis] = 2 * after - cell(memory_x + axis);
        }
        const double x = loss(cell, 0, 0);
        const double y = loss(cell, 1, 0);
        next[pressure] = (2 * (1 - x * y) * cell(pressure) - (1 - x) * (1 - y) * cell(previous) +
                          std::pow(cell(velocity) * dt / spacing, 2) * forcing) /
                         ((1 + x) * (1 + y));
        next[previous] = cell(pressure);
    }
};

}  // namespace

void run_fdtd(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 8192, 256);
    race_stencil(device, light_stencil(side, side), settings, report);
}

void run_fdtd_step(Device& device, const Settings& settings, Report report) {
    const int64_t width = choose_size(device, settings, 320, 320);
    Stencil stencil = light_stencil(width, width * 5 / 8);
    stencil.name = "fdtd-step";
    race_stencil(device, stencil, settings, as_step_time(element_count(stencil.shape), report));
}

void run_seismic(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 8192, 256);
    const Survey survey{{side / 2, 2, 0}};
    const Stencil stencil{
        .name = "seismic",
        .shape = {side, side},
        .edge = Edge::zero,
        .fields = {{"pressure", 1, -1, 1}, {"previous", 1, -1, 1}, {"memory", 2}, {"velocity"}},
        .passes = {{4, std::bind_front(&Survey::update, survey)}},
        .bytes_per_cell = 32,
        .checked_steps = 12,
        .patches = 4,
        .landmarks = {survey.source}};
    race_stencil(device, stencil, settings, report);
}

}  // namespace runnel::bench
