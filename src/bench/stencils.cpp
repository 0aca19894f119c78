#include "bench/ceilings.hpp"
#include "bench/problem.hpp"
#include "bench/sketch_race.hpp"
#include "bench/workloads.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::bench {
namespace {

/// A position or size, x first. An unused axis has length 1.
using Place = std::array<int64_t, 3>;
using Fields = std::vector<std::vector<double>>;

/// One cell of a float64 reference, and its surroundings.
struct Cell {
    const Fields& fields;
    Place place;
    Place size;

    double operator()(size_t field, int dx = 0, int dy = 0, int dz = 0) const {
        const auto moved = [&](size_t axis, int offset) {
            return std::clamp<int64_t>(place[axis] + offset, 0, size[axis] - 1);
        };
        return fields[field][(moved(2, dz) * size[1] + moved(1, dy)) * size[0] + moved(0, dx)];
    }

    double sides(size_t field) const {
        const Cell& at = *this;
        return at(field, -1, 0) + at(field, 1, 0) + at(field, 0, -1) + at(field, 0, 1);
    }
};

struct Stencil {
    std::string name;
    std::optional<Sketch> sketch;
    std::vector<std::string> fields;
    Shape shape;
    bool wraps;
    std::map<std::string, std::string> params;
    /// The reference for a field's next value, given `params`.
    double (*update)(const Cell&, size_t field);
    /// A multiple of the usual fusion depths, so that no run ends in a short pass.
    int64_t steps = 48;

    Place size() const {
        Place size{1, 1, 1};
        std::copy(shape.rbegin(), shape.rend(), size.begin());
        return size;
    }
};

/// Maps noise to starting values from 0 to 0.5, where Gray-Scott is stable.
float start_from(float noise) {
    return (noise + 1) / 4;
}

template <typename Visit>
void for_each_place(const Place& first, const Place& end, const Visit& visit) {
    for (int64_t z = first[2]; z < end[2]; ++z) {
        for (int64_t y = first[1]; y < end[1]; ++y) {
            for (int64_t x = first[0]; x < end[0]; ++x) visit(Place{x, y, z});
        }
    }
}

int64_t flat_index(const Place& place, const Place& size) {
    return (place[2] * size[1] + place[1]) * size[0] + place[0];
}

/// Steps one patch in float64, with a halo that loses a layer of cells at each step.
void compare_patch(const Stencil& stencil, const std::vector<HostArray>& results,
                   const Place& center, Comparison& comparison) {
    const Place grid = stencil.size();
    const int64_t reach = stencil.shape.size() == 2 ? 16 : 4;
    const auto corner = [&](int64_t distance, int64_t past) {
        Place place{past, past, past};
        for (size_t axis = 0; axis < stencil.shape.size(); ++axis) {
            const int64_t free = center[axis] + distance;
            place[axis] += stencil.wraps ? free : std::clamp<int64_t>(free, 0, grid[axis] - 1);
        }
        return place;
    };
    const Place origin = corner(-reach - stencil.steps, 0);
    const auto local = [&](Place place) {
        for (size_t axis = 0; axis < place.size(); ++axis) place[axis] -= origin[axis];
        return place;
    };
    const Place size = local(corner(reach + stencil.steps, 1));
    const auto grid_index = [&](Place place) {
        for (size_t axis = 0; axis < place.size(); ++axis) {
            place[axis] = (place[axis] % grid[axis] + grid[axis]) % grid[axis];
        }
        return flat_index(place, grid);
    };
    const auto for_each_value = [&](int64_t halo, const auto& visit) {
        for_each_place(corner(-reach - halo, 0), corner(reach + halo, 1), [&](const Place& place) {
            for (size_t field = 0; field < results.size(); ++field) {
                visit(field, place, flat_index(local(place), size));
            }
        });
    };

    Fields now(results.size(), std::vector<double>(size[0] * size[1] * size[2]));
    Fields next = now;
    for_each_value(stencil.steps, [&](size_t field, const Place& place, int64_t at) {
        now[field][at] = start_from(noise(grid_index(place), field + 1));
    });
    for (int64_t halo = stencil.steps - 1; halo >= 0; --halo) {
        for_each_value(halo, [&](size_t field, const Place& place, int64_t at) {
            next[field][at] = stencil.update({now, local(place), size}, field);
        });
        std::swap(now, next);
    }
    for_each_value(0, [&](size_t field, const Place& place, int64_t at) {
        comparison.add(results[field].values<float>()[grid_index(place)], now[field][at]);
    });
}

/// Checks patches all over the grid, with its edges and corners.
double check_stencil(const Stencil& stencil, SketchRun& simulation, const Row& row) {
    simulation.step(stencil.steps);
    std::vector<HostArray> results;
    results.reserve(stencil.fields.size());
    for (const std::string& field : stencil.fields) results.push_back(simulation.read(field));
    const Place grid = stencil.size();
    const int64_t along = stencil.shape.size() == 2 ? 8 : 3;
    Comparison comparison;
    for (const int64_t z : spread_indices(grid[2], along)) {
        for (const int64_t y : spread_indices(grid[1], along)) {
            for (const int64_t x : spread_indices(grid[0], along)) {
                compare_patch(stencil, results, {x, y, z}, comparison);
            }
        }
    }
    return comparison.checked_error(row, 1e-5);
}

void race(Device& device, const Stencil& stencil, const Settings& settings, Report report) {
    RunOptions options{.params = stencil.params};
    for (size_t field = 0; field < stencil.fields.size(); ++field) {
        HostArray start = noise_array(device, stencil.shape, field + 1);
        for (float& value : start.values<float>()) value = start_from(value);
        options.inputs.emplace(stencil.fields[field], LoadedArray{std::move(start)});
    }
    const auto bytes_per_cell = static_cast<double>(2 * sizeof(float) * stencil.fields.size());
    race_backends(device,
                  {.benchmark = stencil.name,
                   .sketch = stencil.sketch,
                   .size = stencil.shape.back(),
                   .unit = "Gcells/s",
                   .options = std::move(options),
                   .check = std::bind_front(check_stencil, std::cref(stencil)),
                   .steps = stencil.steps,
                   .items_per_step = static_cast<double>(element_count(stencil.shape)),
                   .ceiling = measure_copy(device).rate / bytes_per_cell},
                  settings.backend, report);
}

}  // namespace

void run_heat(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 16384, 256);
    const auto update = [](const Cell& u, size_t) { return u(0) + 0.2 * (u.sides(0) - 4 * u(0)); };
    race(device, {"heat", {}, {"u"}, {side, side}, true, {{"rate", "0.2"}}, update}, settings,
         report);
}

void run_gray_scott(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 8192, 256);
    const std::map<std::string, std::string> params{
        {"feed", "0.0545"}, {"kill", "0.062"}, {"diffusion_u", "0.2"}, {"diffusion_v", "0.1"}};
    const auto update = [](const Cell& cell, size_t field) {
        const double u = cell(0);
        const double v = cell(1);
        const double laplacian = cell.sides(field) - 4 * cell(field);
        return field == 0 ? u + 0.2 * laplacian - u * v * v + 0.0545 * (1 - u)
                          : v + 0.1 * laplacian + u * v * v - (0.0545 + 0.062) * v;
    };
    race(device, {"gray-scott", {}, {"u", "v"}, {side, side}, true, params, update}, settings,
         report);
}

void run_nine_point(Device& device, const Settings& settings, Report report) {
    const int64_t width = choose_size(device, settings, 8191, 255);
    const Shape shape{std::max<int64_t>(1, width - 1), width};
    const auto update = [](const Cell& u, size_t) {
        const double corners = u(0, -1, -1) + u(0, 1, -1) + u(0, -1, 1) + u(0, 1, 1);
        return u(0) + 0.2 / 6 * (4 * u.sides(0) + corners - 20 * u(0));
    };
    const Sketch sketch = SketchFiles::embedded("nine-point").load();
    race(device, {"nine-point", sketch, {"u"}, shape, false, {{"rate", "0.2"}}, update}, settings,
         report);
}

void run_heat3d(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 512, 48);
    const auto update = [](const Cell& u, size_t) {
        return u(0) + 0.15 * (u.sides(0) + u(0, 0, 0, -1) + u(0, 0, 0, 1) - 6 * u(0));
    };
    race(device, {"heat3d", {}, {"u"}, {side, side, side}, false, {{"rate", "0.15"}}, update, 24},
         settings, report);
}

}  // namespace runnel::bench
