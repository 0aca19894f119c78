// The benchmarks of the cavity and wind-tunnel sketches, which share a D2Q9 lattice.

#include <cmath>

#include "bench/problem.hpp"
#include "bench/stencil_race.hpp"
#include "bench/workloads.hpp"
#include "runnel/core/format.hpp"

namespace runnel::bench {
namespace {

using Populations = std::array<double, 9>;

struct Link {
    int x;
    int y;

    bool operator==(const Link&) const = default;
    double weight() const { return 4.0 / 9 / (x == 0 ? 1 : 4) / (y == 0 ? 1 : 4); }
};

/// The directions, in the order of the sketches' populations.
constexpr std::array<Link, 9> d2q9{
    {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {1, -1}, {-1, 0}, {0, -1}, {-1, -1}, {-1, 1}}};
/// The component that follows a cell's populations.
constexpr int obstacle = 9;
constexpr float max_start_population = 0.005F;

int link_index(const Link& link) {
    return static_cast<int>(std::ranges::find(d2q9, link) - d2q9.begin());
}

/// The moments of populations that are stored less their weights.
struct Moments {
    double density = 0;
    double x = 0;
    double y = 0;
    /// Two components of the momentum flux: xx - yy, and xy.
    double stretch = 0;
    double shear = 0;

    explicit Moments(const Populations& populations) {
        for (size_t i = 0; i < d2q9.size(); ++i) {
            const Link& c = d2q9.at(i);
            const double amount = populations.at(i);
            density += amount;
            x += amount * c.x;
            y += amount * c.y;
            stretch += amount * (c.x * c.x - c.y * c.y);
            shear += amount * c.x * c.y;
        }
    }

    double equilibrium(const Link& c) const {
        const double along = c.x * x + c.y * y;
        return c.weight() * (density + 3 * along + 4.5 * along * along - 1.5 * (x * x + y * y));
    }
};

/// Streams by `arriving`, and then keeps only a share of the stress that is out of equilibrium.
template <typename Arriving>
void stream_and_collide(const Arriving& arriving, double viscosity, std::span<double> next) {
    Populations arrived{};
    std::ranges::transform(d2q9, arrived.begin(), arriving);
    const Moments fluid(arrived);
    const double kept = 1 - 1 / (3 * viscosity + 0.5);
    const double stretch = kept * (fluid.stretch - fluid.x * fluid.x + fluid.y * fluid.y);
    const double shear = kept * (fluid.shear - fluid.x * fluid.y);
    std::ranges::transform(d2q9, next.begin(), [&](const Link& c) {
        return fluid.equilibrium(c) + (stretch * (c.x * c.x - c.y * c.y) + shear * c.x * c.y) / 4;
    });
}

double bounced(const Cell& cell, const Link& c) {
    return cell(link_index({-c.x, -c.y}));
}

/// What arrives along `c` in a tunnel with a uniform inflow and walls that slip.
double arriving_in_tunnel(const Cell& cell, double speed, const Link& c) {
    if (!cell.is_inside(-c.x, 0)) {
        if (c.x > 0) return bounced(cell, c) + 6 * c.weight() * speed;
        Populations own{};
        std::ranges::transform(d2q9, own.begin(),
                               [&](const Link& d) { return cell(link_index(d)); });
        Moments leaving(own);
        leaving.density = 0;
        return leaving.equilibrium(c);
    }
    const bool reflects = !cell.is_inside(0, -c.y);
    const int dy = reflects ? 0 : -c.y;
    if (cell(obstacle, -c.x, dy) > 0.5) return bounced(cell, c);
    return cell(link_index({c.x, reflects ? -c.y : c.y}), -c.x, dy);
}

}  // namespace

void run_cavity(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 4096, 128);
    constexpr double lid_speed = 0.1;
    const int64_t reynolds = std::min<int64_t>(1000, 10 * side);
    const double viscosity = lid_speed * static_cast<double>(side) / static_cast<double>(reynolds);
    const auto update = [&](const Cell& cell, std::span<double> next) {
        const auto arriving = [&](const Link& c) {
            if (cell.is_inside(-c.x, -c.y)) return cell(link_index(c), -c.x, -c.y);
            return bounced(cell, c) + (cell.place[1] < c.y ? 6 * c.weight() * c.x * lid_speed : 0);
        };
        stream_and_collide(arriving, viscosity, next);
    };
    const Stencil stencil{.name = "cavity",
                          .shape = {side, side},
                          .edge = Edge::zero,
                          .fields = {{"f", 9, -max_start_population, max_start_population}},
                          .params = {{"lid_speed", format_text("{}", lid_speed)},
                                     {"reynolds", std::to_string(reynolds)}},
                          .passes = {{1, update}},
                          .bytes_per_cell = 72,
                          .checked_steps = 12,
                          .patches = 5};
    race_stencil(device, stencil, settings, report);
}

void run_wind_tunnel(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 4096, 128);
    constexpr double speed = 0.08;
    const int64_t reynolds = std::min<int64_t>(150, 2 * side);
    const auto length = static_cast<double>(side);
    const double viscosity = speed * length / 6 / static_cast<double>(reynolds);
    const auto update = [&](const Cell& cell, std::span<double> next) {
        const double outlet = std::max(0.0, 10 * static_cast<double>(cell.place[0]) / length - 9);
        const double thickened =
            std::lerp(viscosity, std::max(viscosity, 0.1), outlet * outlet * (3 - 2 * outlet));
        stream_and_collide(std::bind_front(arriving_in_tunnel, cell, speed), thickened, next);
        if (cell(obstacle) > 0.5) std::ranges::fill(next.first(d2q9.size()), 0);
    };
    const Place cylinder_front{side / 5 - side / 12, side * 49 / 100, 0};
    const Stencil stencil{
        .name = "wind-tunnel",
        .shape = {side, side},
        .edge = Edge::zero,
        .fields = {{"f", 9, -max_start_population, max_start_population}, {"obstacle"}},
        .params = {{"speed", format_text("{}", speed)}, {"reynolds", std::to_string(reynolds)}},
        .passes = {{1, update}},
        .bytes_per_cell = 76,
        .checked_steps = 12,
        .patches = 5,
        .landmarks = {cylinder_front}};
    race_stencil(device, stencil, settings, report);
}

}  // namespace runnel::bench
