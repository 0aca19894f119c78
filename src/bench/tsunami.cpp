// The benchmark of the tsunami sketch. Its reference has the textbook form of the scheme: whole HLL
// fluxes, and Audusse's sources for the bed's slope.

#include <cmath>

#include "bench/problem.hpp"
#include "bench/stencil_race.hpp"
#include "bench/workloads.hpp"

namespace runnel::bench {
namespace {

/// The shallow-water equations, with the sketch's default params.
struct Sea {
    /// The surface and the two discharges, the same at the start of the step, and the bed.
    enum Component { surface, discharge, before = 3, bed = 6 };
    static constexpr double gravity = 9.81;
    static constexpr double dt = 0.5;
    static constexpr double spacing = 100;
    static constexpr double roughness = 0.02;
    static constexpr double film = 1e-4;

    /// A column of water: its depth, its surface, and its velocity along and across an axis.
    using Column = std::array<double, 4>;
    /// Of depth, and of the discharge along and across an axis.
    using Flux = std::array<double, 3>;

    static Column column(const Cell& cell, int axis, int offset) {
        const auto at = [&](int component) {
            return axis == 0 ? cell(component, offset, 0) : cell(component, 0, offset);
        };
        const double depth = std::max(at(surface) - at(bed), 0.0);
        const double share = depth > film ? 1 / depth : 0;
        return {depth, at(bed) + depth, share * at(discharge + axis),
                share * at(discharge + 1 - axis)};
    }

    /// A cell's column at its face on this `side`, by minmod slopes.
    static Column at_face(std::span<const Column> three, int side) {
        Column face = three[1];
        for (size_t part = 0; part < face.size(); ++part) {
            const double behind = three[1].at(part) - three[0].at(part);
            const double ahead = three[2].at(part) - three[1].at(part);
            if (behind * ahead <= 0) continue;
            face.at(part) += side * (std::abs(behind) < std::abs(ahead) ? behind : ahead) / 2;
        }
        return face;
    }

    /// The flux between two columns, as the left or the right cell feels it.
    static Flux flux(const Column& left, const Column& right, bool for_left) {
        const double sill = std::max(left[1] - left[0], right[1] - right[0]);
        const double hl = std::max(left[1] - sill, 0.0);
        const double hr = std::max(right[1] - sill, 0.0);
        const double ul = left[2];
        const double ur = right[2];
        const double cl = std::sqrt(gravity * hl);
        const double cr = std::sqrt(gravity * hr);
        const double low = std::min({0.0, ul - cl, ur - cr});
        const double high = std::max({0.0, ul + cl, ur + cr});
        const auto hll = [&](double flux_l, double flux_r, double jump) {
            return high > low ? (high * flux_l - low * flux_r + high * low * jump) / (high - low)
                              : 0;
        };
        const auto pressure = [](double depth) { return gravity * depth * depth / 2; };
        const double mass = hll(hl * ul, hr * ur, hr - hl);
        const double momentum =
            hll(hl * ul * ul + pressure(hl), hr * ur * ur + pressure(hr), hr * ur - hl * ul);
        const double step =
            for_left ? pressure(left[0]) - pressure(hl) : pressure(right[0]) - pressure(hr);
        return {mass, momentum + step, mass * (mass > 0 ? left[3] : right[3])};
    }

    static Flux inflow(const Cell& cell, int axis) {
        std::array<Column, 5> row{};
        for (int at = 0; at < 5; ++at) row.at(at) = column(cell, axis, at - 2);
        const auto face = [&](int offset, int side) {
            return at_face(std::span(row).subspan(offset + 1), side);
        };
        const Column first = face(0, -1);
        const Column last = face(0, 1);
        const Flux in = flux(face(-1, 1), first, false);
        const Flux out = flux(last, face(1, -1), true);
        const double rise = (last[1] - last[0]) - (first[1] - first[0]);
        return {in[0] - out[0], in[1] - out[1] - gravity * (first[0] + last[0]) / 2 * rise,
                in[2] - out[2]};
    }

    /// One of the two stages of Heun's method.
    static void stage(bool is_last, const Cell& cell, std::span<double> next) {
        const Flux x = inflow(cell, 0);
        const Flux y = inflow(cell, 1);
        const Flux now{std::max(cell(surface), cell(bed)), cell(discharge), cell(discharge + 1)};
        const Flux change{x[0] + y[0], x[1] + y[2], x[2] + y[1]};
        for (int part = 0; part < 3; ++part) {
            next[part] = now.at(part) + dt / spacing * change.at(part);
            if (is_last) next[part] = (next[part] + cell(before + part)) / 2;
            if (!is_last) next[before + part] = now.at(part);
        }
        next[surface] = std::max(next[surface], cell(bed));
        const double depth = next[surface] - cell(bed);
        double kept = depth > film ? 1 : 0;
        if (is_last && depth > film) {
            const double speed = std::hypot(next[discharge], next[discharge + 1]) / depth;
            kept /= 1 + dt * gravity * roughness * roughness * speed / std::pow(depth, 4.0 / 3);
        }
        next[discharge] *= kept;
        next[discharge + 1] *= kept;
    }
};

}  // namespace

void run_tsunami(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 4096, 128);
    const Place shore{side * 8 / 10, side / 4, 0};
    const Stencil stencil{
        .name = "tsunami",
        .shape = {side, side},
        .edge = Edge::mirror,
        .fields = {{"surface", 1, -2, 2}, {"discharge", 2}, {"before", 3}, {"bathymetry"}},
        .passes = {{2, std::bind_front(Sea::stage, false)}, {2, std::bind_front(Sea::stage, true)}},
        .bytes_per_cell = 28,
        .steps = 24,
        .checked_steps = 6,
        .patches = 5,
        .landmarks = {shore}};
    race_stencil(device, stencil, settings, report);
}

}  // namespace runnel::bench
