// The benchmarks of short stencils, each with its float64 reference.

#include <cmath>

#include "bench/problem.hpp"
#include "bench/stencil_race.hpp"
#include "bench/workloads.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::bench {
namespace {

Stencil heat_stencil(int64_t side) {
    const auto update = [](const Cell& u, std::span<double> next) {
        next[0] += 0.2 * (u.sides(0) - 4 * u(0));
    };
    return {.name = "heat",
            .shape = {side, side},
            .edge = Edge::wrap,
            .fields = {{"u", 1, 0, 0.5}},
            .params = {{"rate", "0.2"}},
            .passes = {{1, update}},
            .bytes_per_cell = 8};
}

/// A pass that adds `factor` times the curl of the components from `from` on to those from `to` on.
/// `side` is 1 for forward differences, and -1 for backward ones.
ReferencePass curl_pass(int from, int to, int side, double factor) {
    return {1, [=](const Cell& cell, std::span<double> next) {
                const auto slope = [&](int component, int axis) {
                    std::array offset{0, 0, 0};
                    offset.at(axis % 3) = side;
                    const int at = from + component % 3;
                    return side * (cell(at, offset[0], offset[1], offset[2]) - cell(at));
                };
                for (int axis = 0; axis < 3; ++axis)
                    next[to + axis] +=
                        factor * (slope(axis + 2, axis + 1) - slope(axis + 1, axis + 2));
            }};
}

/// The leapfrog step of a pressure, the pressure before it, and a medium.
void leap(const Cell& cell, double laplacian, std::span<double> next) {
    next[0] = 2 * cell(0) - cell(1) + cell(2) * laplacian;
    next[1] = cell(0);
}

}  // namespace

void run_heat(Device& device, const Settings& settings, Report report) {
    race_stencil(device, heat_stencil(choose_size(device, settings, 16384, 256)), settings, report);
}

void run_unfused_heat(Device& device, const Settings& settings, Report report) {
    Stencil stencil = heat_stencil(choose_size(device, settings, 16384, 256));
    stencil.name = "heat-unfused";
    stencil.sketch = load_builtin_sketch("heat");
    stencil.tuning.depth = 0;
    race_stencil(device, stencil, settings, report);
}

void run_gray_scott(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 8192, 256);
    const auto update = [](const Cell& cell, std::span<double> next) {
        const double u = cell(0);
        const double v = cell(1);
        next[0] += 0.2 * (cell.sides(0) - 4 * u) - u * v * v + 0.0545 * (1 - u);
        next[1] += 0.1 * (cell.sides(1) - 4 * v) + u * v * v - (0.0545 + 0.062) * v;
    };
    const Stencil stencil{.name = "gray-scott",
                          .shape = {side, side},
                          .edge = Edge::wrap,
                          .fields = {{"u", 1, 0, 0.5}, {"v", 1, 0, 0.5}},
                          .params = {{"feed", "0.0545"},
                                     {"kill", "0.062"},
                                     {"diffusion_u", "0.2"},
                                     {"diffusion_v", "0.1"}},
                          .passes = {{1, update}},
                          .bytes_per_cell = 16};
    race_stencil(device, stencil, settings, report);
}

void run_nine_point(Device& device, const Settings& settings, Report report) {
    const int64_t width = choose_size(device, settings, 8191, 255);
    const auto update = [](const Cell& u, std::span<double> next) {
        const double corners = u(0, -1, -1) + u(0, 1, -1) + u(0, -1, 1) + u(0, 1, 1);
        next[0] += 0.2 / 6 * (4 * u.sides(0) + corners - 20 * u(0));
    };
    const Stencil stencil{.name = "nine-point",
                          .sketch = SketchFiles::embedded("bench/nine-point").load(),
                          .shape = {std::max<int64_t>(1, width - 1), width},
                          .edge = Edge::clamp,
                          .fields = {{"u", 1, 0, 0.5}},
                          .params = {{"rate", "0.2"}},
                          .passes = {{1, update}},
                          .bytes_per_cell = 8};
    race_stencil(device, stencil, settings, report);
}

void run_heat3d(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 512, 48);
    const auto update = [](const Cell& u, std::span<double> next) {
        next[0] += 0.15 * (u.sides(0) + u(0, 0, 0, -1) + u(0, 0, 0, 1) - 6 * u(0));
    };
    const Stencil stencil{.name = "heat3d",
                          .shape = {side, side, side},
                          .edge = Edge::clamp,
                          .fields = {{"u", 1, 0, 0.5}},
                          .params = {{"rate", "0.15"}},
                          .passes = {{1, update}},
                          .bytes_per_cell = 8,
                          .steps = 24};
    race_stencil(device, stencil, settings, report);
}

void run_cahn_hilliard(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 8192, 256);
    const auto potential = [](const Cell& cell, std::span<double> next) {
        const double c = cell(0);
        next[1] = c * (c * c - 1) - 0.5 * (cell.sides(0) - 4 * c);
    };
    const auto diffuse = [](const Cell& cell, std::span<double> next) {
        next[0] += 0.01 * (cell.sides(1) - 4 * cell(1));
    };
    const Stencil stencil{.name = "cahn-hilliard",
                          .sketch = SketchFiles::embedded("bench/cahn-hilliard").load(),
                          .shape = {side, side},
                          .edge = Edge::wrap,
                          .fields = {{"c", 1, -0.5, 0.5}, {"mu"}},
                          .params = {{"dt", "0.01"}, {"gamma", "0.5"}},
                          .passes = {{1, potential}, {1, diffuse}},
                          .bytes_per_cell = 8,
                          .checked_steps = 24};
    race_stencil(device, stencil, settings, report);
}

void run_maxwell3d(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 384, 32);
    const Stencil stencil{.name = "maxwell3d",
                          .sketch = SketchFiles::embedded("bench/maxwell3d").load(),
                          .shape = {side, side, side},
                          .edge = Edge::zero,
                          .fields = {{"e", 3, -1, 1}, {"h", 3, -1, 1}},
                          .params = {{"courant", "0.5"}},
                          .passes = {curl_pass(0, 3, 1, -0.5), curl_pass(3, 0, -1, 0.5)},
                          .bytes_per_cell = 48,
                          .steps = 24,
                          .checked_steps = 6};
    race_stencil(device, stencil, settings, report);
}

void run_waves(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 8192, 256);
    const auto update = [](const Cell& cell, std::span<double> next) {
        leap(cell, cell.sides(0) - 4 * cell(0), next);
    };
    const Stencil stencil{
        .name = "waves",
        .sketch = SketchFiles::embedded("bench/waves").load(),
        .shape = {side, side},
        .edge = Edge::wrap,
        .fields = {{"p", 1, -1, 1}, {"previous", 1, -1, 1}, {"medium", 1, 0.125, 0.375}},
        .passes = {{1, update}},
        .bytes_per_cell = 16,
        .checked_steps = 24};
    race_stencil(device, stencil, settings, report);
}

void run_acoustic3d(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 512, 32);
    const auto update = [](const Cell& p, std::span<double> next) {
        double laplacian = 0;
        for (int k = 1; k <= 4; ++k) {
            laplacian +=
                eighth_order_weights.at(k - 1) * (p(0, -k) + p(0, k) + p(0, 0, -k) + p(0, 0, k) +
                                                  p(0, 0, 0, -k) + p(0, 0, 0, k) - 6 * p(0));
        }
        leap(p, laplacian, next);
    };
    const Stencil stencil{
        .name = "acoustic3d",
        .sketch = SketchFiles::embedded("bench/acoustic3d").load(),
        .shape = {side, side, side},
        .edge = Edge::zero,
        .fields = {{"p", 1, -1, 1}, {"previous", 1, -1, 1}, {"medium", 1, 0.0625, 0.1875}},
        .passes = {{4, update}},
        .bytes_per_cell = 16,
        .steps = 24,
        .checked_steps = 6};
    race_stencil(device, stencil, settings, report);
}

void run_lenia(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 2048, 64);
    constexpr int radius = 12;
    std::vector<std::tuple<int, int, double>> ring;
    double total = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const double r = std::hypot(dx, dy) / radius;
            if (r == 0 || r >= 1) continue;
            ring.emplace_back(dx, dy, std::exp(4 - 1 / (r * (1 - r))));
            total += std::get<2>(ring.back());
        }
    }
    const auto update = [&](const Cell& life, std::span<double> next) {
        double fullness = 0;
        for (const auto& [dx, dy, weight] : ring) fullness += weight / total * life(0, dx, dy);
        const double growth = 2 * std::exp(-std::pow((fullness - 0.15) / 0.017, 2) / 2) - 1;
        next[0] = std::clamp(life(0) + 0.1 * growth, 0.0, 1.0);
    };
    // The noise fills the ring to where growth is steep, so a wrong sum shows. That also magnifies
    // rounding several times in each step.
    const Stencil stencil{
        .name = "lenia",
        .shape = {side, side},
        .edge = Edge::wrap,
        .fields = {{"life", 1, 0, 0.265625}},
        .params = {{"radius", "12"}, {"ideal", "0.15"}, {"tolerance", "0.017"}, {"dt", "0.1"}},
        .passes = {{radius, update}},
        .bytes_per_cell = 8,
        .steps = 12,
        .checked_steps = 2,
        .patches = 3,
        .tolerance = 1e-4};
    race_stencil(device, stencil, settings, report);
}

}  // namespace runnel::bench
