#include "bench/stencil_race.hpp"

#include "bench/ceilings.hpp"
#include "bench/problem.hpp"

namespace runnel::bench {
namespace {

template <typename Visit>
void for_each_place(const Place& first, const Place& end, const Visit& visit) {
    for (int64_t z = first[2]; z < end[2]; ++z) {
        for (int64_t y = first[1]; y < end[1]; ++y) {
            for (int64_t x = first[0]; x < end[0]; ++x) visit(Place{x, y, z});
        }
    }
}

float start_from(const StencilField& field, float noise) {
    return field.low + (field.high - field.low) * (noise + 1) / 2;
}

/// Steps a simulation, and compares patches of its fields with the reference.
class StencilCheck {
public:
    StencilCheck(const Stencil& stencil, SketchRun& simulation)
        : stencil_(stencil),
          reach_(stencil.shape.size() == 2 ? 16 : 4),
          comparisons_(stencil.fields.size()) {
        std::copy(stencil.shape.rbegin(), stencil.shape.rend(), grid_.begin());
        for (const StencilField& field : stencil.fields) {
            components_ += field.components;
            own_starts_.emplace_back();
            if (field.low == field.high) own_starts_.back() = simulation.read(field.name);
        }
        simulation.prepare(stencil.steps);
        simulation.step(stencil.checked_steps);
        for (const StencilField& field : stencil.fields)
            results_.push_back(simulation.read(field.name));
    }

    /// Checks patches all over the grid, with its edges and corners.
    double checked_error(const Row& row) {
        const auto along = [&](size_t axis) {
            const int64_t enough = 1 + (grid_[axis] + reach_) / (2 * reach_ + 1);
            return spread_indices(grid_[axis], std::min(stencil_.patches, enough));
        };
        for (const int64_t z : along(2)) {
            for (const int64_t y : along(1)) {
                for (const int64_t x : along(0)) compare_patch({x, y, z});
            }
        }
        for (const Place& center : stencil_.landmarks) compare_patch(center);
        return std::ranges::max(comparisons_, {}, &Comparison::error)
            .checked_error(row, stencil_.tolerance);
    }

private:
    /// The first place of the box around `center` that has this halo, and the one past its last.
    std::pair<Place, Place> box_around(const Place& center, int64_t halo) const {
        Place first{0, 0, 0};
        Place end{1, 1, 1};
        for (size_t axis = 0; axis < stencil_.shape.size(); ++axis) {
            first[axis] = center[axis] - reach_ - halo;
            end[axis] = center[axis] + reach_ + halo + 1;
            if (stencil_.edge == Edge::wrap) continue;
            first[axis] = std::max<int64_t>(first[axis], 0);
            end[axis] = std::min(end[axis], grid_[axis]);
        }
        return {first, end};
    }

    /// Calls `visit` with each field, each index into its array, and the patch's value there.
    template <typename Visit>
    void for_each_value(Patch& patch, const std::pair<Place, Place>& box,
                        const Visit& visit) const {
        for_each_place(box.first, box.second, [&](const Place& place) {
            int64_t cell = 0;
            for (size_t axis = place.size(); axis-- > 0;)
                cell = cell * grid_[axis] + (place[axis] % grid_[axis] + grid_[axis]) % grid_[axis];
            int64_t at = patch.index_of(place);
            for (size_t field = 0; field < stencil_.fields.size(); ++field) {
                const int count = stencil_.fields[field].components;
                for (int component = 0; component < count; ++component)
                    visit(field, cell * count + component, patch.values[at++]);
            }
        });
    }

    Patch starting_patch(const std::pair<Place, Place>& box) const {
        Patch patch{grid_, stencil_.edge, box.first, box.second, components_};
        for (size_t axis = 0; axis < grid_.size(); ++axis) patch.size[axis] -= patch.origin[axis];
        patch.values.resize(patch.size[0] * patch.size[1] * patch.size[2] * components_);
        for_each_value(patch, box, [&](size_t field, int64_t index, double& value) {
            const std::optional<HostArray>& own = own_starts_[field];
            value = own ? own->values<float>()[index]
                        : start_from(stencil_.fields[field], noise(index, field + 1));
        });
        return patch;
    }

    /// Steps one patch, whose halo loses as many layers in each pass as that pass reads.
    void compare_patch(const Place& center) {
        int64_t halo = 0;
        for (const ReferencePass& pass : stencil_.passes)
            halo += stencil_.checked_steps * pass.radius;
        Patch now = starting_patch(box_around(center, halo));
        std::vector<double> next;
        for (int64_t step = 0; step < stencil_.checked_steps; ++step) {
            for (const ReferencePass& pass : stencil_.passes) {
                next = now.values;
                halo -= pass.radius;
                const auto [first, end] = box_around(center, halo);
                for_each_place(first, end, [&](const Place& place) {
                    pass.update({now, place, step},
                                std::span(next).subspan(now.index_of(place), components_));
                });
                now.values.swap(next);
            }
        }
        for_each_value(now, box_around(center, 0), [&](size_t field, int64_t index, double value) {
            comparisons_[field].add(results_[field].values<float>()[index], value);
        });
    }

    const Stencil& stencil_;
    /// The cells that a patch compares on each side of its centre.
    int64_t reach_;
    Place grid_{1, 1, 1};
    int64_t components_ = 0;
    /// These three have an entry for each field.
    std::vector<std::optional<HostArray>> own_starts_;
    std::vector<HostArray> results_;
    std::vector<Comparison> comparisons_;
};

}  // namespace

int64_t Patch::index_of(const Place& place) const {
    const int64_t row = (place[2] - origin[2]) * size[1] + place[1] - origin[1];
    return (row * size[0] + place[0] - origin[0]) * components;
}

double Cell::operator()(int component, int dx, int dy, int dz) const {
    Place moved{place[0] + dx, place[1] + dy, place[2] + dz};
    for (size_t axis = 0; patch.edge != Edge::wrap && axis < moved.size(); ++axis) {
        int64_t& at = moved[axis];
        const int64_t last = patch.grid[axis] - 1;
        while (at < 0 || at > last) {
            if (patch.edge == Edge::zero) return 0;
            const int64_t edge = at < 0 ? 0 : last;
            at = patch.edge == Edge::clamp ? edge : 2 * edge - at + (at < 0 ? -1 : 1);
        }
    }
    return patch.values[patch.index_of(moved) + component];
}

double Cell::sides(int component) const {
    const Cell& at = *this;
    return at(component, -1, 0) + at(component, 1, 0) + at(component, 0, -1) + at(component, 0, 1);
}

bool Cell::is_inside(int dx, int dy) const {
    const int64_t x = place[0] + dx;
    const int64_t y = place[1] + dy;
    return x >= 0 && y >= 0 && x < patch.grid[0] && y < patch.grid[1];
}

void race_stencil(Device& device, const Stencil& stencil, const Settings& settings, Report report) {
    RunOptions options{.params = stencil.params, .tuning = stencil.tuning};
    uint32_t seed = 0;
    for (const StencilField& field : stencil.fields) {
        ++seed;
        if (field.low == field.high) continue;
        Shape shape = stencil.shape;
        if (field.components > 1) shape.push_back(field.components);
        HostArray start = noise_array(device, shape, seed);
        for (float& value : start.values<float>()) value = start_from(field, value);
        options.inputs.emplace(field.name, LoadedArray{std::move(start)});
    }
    const auto check = [&](SketchRun& simulation, const Row& row) {
        return StencilCheck(stencil, simulation).checked_error(row);
    };
    race_backends(device,
                  {.benchmark = stencil.name,
                   .sketch = stencil.sketch,
                   .size = stencil.shape.back(),
                   .unit = "Gcells/s",
                   .options = std::move(options),
                   .check = check,
                   .steps = stencil.steps,
                   .items_per_step = static_cast<double>(element_count(stencil.shape)),
                   .ceiling = copy_rate(device) / stencil.bytes_per_cell,
                   .is_grid = true},
                  settings.backend, report);
}

}  // namespace runnel::bench
