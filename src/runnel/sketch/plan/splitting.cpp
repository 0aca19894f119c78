#include "runnel/sketch/plan/splitting.hpp"

#include <algorithm>
#include <numeric>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/binding/row_order.hpp"
#include "runnel/sketch/model/clock.hpp"

namespace runnel {
namespace {

/// Roughly how much more a cell costs in these passes than in a map.
constexpr double stencil_work = 16;
constexpr double neighbors_work = 64;
/// A grid with less than this part of the main one's work or cells is not worth its messages.
constexpr double minor_part = 1.0 / 16;
/// From this size such a grid is split anyway, as the finer levels of a multigrid must be.
constexpr double min_coupled_cells = 1 << 16;
/// Smaller grids that only maps run on are tables and traces, which every rank keeps whole.
constexpr int64_t min_split_cells = int64_t{1} << 20;
/// A set up to this size that meets a far larger one stays whole, and ranks join its totals.
constexpr double max_few_elements = 4096;
/// Ranks that are each under the first part of the fastest one's speed, and together under the
/// second of all, would gain less than their halos cost.
constexpr double slow_part = 0.05;
constexpr double spared_part = 0.1;

double cells_of(const Grid& grid) {
    return static_cast<double>(grid.row_cells()) * static_cast<double>(grid.rows());
}

bool is_few(double elements, double partners) {
    return elements <= std::min(max_few_elements, minor_part * partners);
}

struct GridWork {
    Grid grid;
    double work = 0;
    /// Its cells exchange values with each other.
    bool is_coupled = false;
};

/// Each grid that a field has, the one with the most work first.
std::vector<GridWork> work_by_grid(const Sketch& sketch, const ParamValues& params) {
    std::vector<GridWork> grids;
    const auto entry = [&](const std::string& field) -> GridWork& {
        const Grid grid = grid_of(require_named(sketch.fields, field, "field"), params);
        const auto found = std::ranges::find(grids, grid, &GridWork::grid);
        return found != grids.end() ? *found : grids.emplace_back(GridWork{grid});
    };
    for (const FieldSpec& field : sketch.fields) entry(field.name);
    const auto add = [&](const std::string& field, double work, bool is_coupled) {
        GridWork& found = entry(field);
        found.work += work * cells_of(found.grid);
        found.is_coupled |= is_coupled;
    };
    for (const PassSpec* pass : leaf_passes(sketch.step)) {
        if (const auto* op = pass->as<OpPassSpec>()) {
            for (const std::string& field : op->inputs) add(field, stencil_work, false);
        }
        const auto* code = pass->as<CodePassSpec>();
        const std::string& own = !pass->writes.empty() ? pass->writes.front() : code->over_field;
        if (own.empty()) continue;
        const PassKind kind = code != nullptr ? code->kind : PassKind::map;
        const std::string& others = sums_pairs(kind) && !code->others.empty() ? code->others : own;
        const double work = kind == PassKind::pairs
                                ? std::max(stencil_work, cells_of(entry(others).grid))
                            : kind == PassKind::neighbors ? neighbors_work
                            : kind == PassKind::map       ? 1
                                                          : stencil_work;
        // The work on two sets is the other's too, unless that is only a few, or cannot be split.
        const double own_cells = cells_of(entry(own).grid);
        const double other_cells = cells_of(entry(others).grid);
        const bool shares = others != own && !is_few(other_cells, own_cells) &&
                            population_of(sketch, others) == nullptr;
        const bool yields = shares && is_few(own_cells, other_cells);
        const double work_of_other =
            kind == PassKind::pairs ? std::max(stencil_work, own_cells) : neighbors_work;
        if (shares) add(others, yields ? work_of_other : work_of_other / 2, true);
        add(own, yields ? 1 : work, kind != PassKind::map && !yields);
    }
    std::ranges::stable_sort(grids, std::greater(), [](const GridWork& each) {
        return std::pair(each.work, cells_of(each.grid));
    });
    return grids;
}

/// Strikes out the grids that some pass needs whole.
class GridChooser {
public:
    explicit GridChooser(const std::vector<GridWork>& all) {
        const GridWork& main = all.front();
        for (const GridWork& each : all) {
            const double cells = cells_of(each.grid);
            if (&each == &main ||
                (each.is_coupled &&
                 (each.work >= minor_part * main.work || cells >= min_coupled_cells)) ||
                cells >= std::max<double>(min_split_cells, minor_part * cells_of(main.grid))) {
                grids_.push_back(each.grid);
            }
        }
    }

    const std::vector<Grid>& grids() const { return grids_; }

    void consider(const BoundPass& pass, Phase phase) {
        if (pass.is_raw()) {
            keep_whole(pass, "is a raw shader, which decides for itself what its threads read");
        } else if (!pass.kind && phase == Phase::step) {
            keep_whole(pass, "runs an op, which needs whole arrays on one device");
        } else if (!pass.turnovers.empty()) {
            keep_whole(pass, "spawns or kills particles, which renumbers them all");
        }
        for (const FieldLayout& target : pass.scattered) consider_scatter(pass, target, phase);
    }

    void keep_whole(const Grid& grid, const std::string& name, const Origin& origin,
                    std::string_view reason) {
        if (grid == grids_.front()) {
            throw_input_error(origin,
                              "this sketch cannot be split between ranks: '{}' {}. As it stands, "
                              "it needs one rank",
                              name, reason);
        }
        std::erase(grids_, grid);
    }

private:
    bool is_split(const Grid& grid) const { return std::ranges::count(grids_, grid) > 0; }

    void keep_whole(const BoundPass& pass, std::string_view reason) {
        keep_whole(pass.grid, pass.name, pass.origin, reason);
        for (const FieldLayout& field : pass.fields())
            keep_whole(field.grid, pass.name, pass.origin, reason);
        for (const FieldLayout& field : pass.scattered)
            keep_whole(field.grid, pass.name, pass.origin, reason);
    }

    /// A pass over a whole grid can scatter into slabs, and one over slabs into a whole field.
    void consider_scatter(const BoundPass& pass, const FieldLayout& target, Phase phase) {
        const auto keep = [&](const Grid& grid, std::string_view how) {
            keep_whole(grid, pass.name, pass.origin,
                       format_text("scatters into '{}'{}", target.name, how));
        };
        if (is_split(pass.grid) && is_split(target.grid))
            keep(target.grid == grids_.front() ? pass.grid : target.grid,
                 " at cells of other ranks");
        const bool uses_result = pass.code.math.fields_with_used_results.contains(target.name);
        const std::vector<std::string> kinds = scatter_kinds(pass, target.name);
        if (uses_result || std::ranges::count(kinds, "compare_swap") > 0) {
            for (const Grid& grid : {pass.grid, target.grid})
                keep(grid,
                     " and depends on what it finds there, which another rank may have changed");
        }
        if (kinds.size() > 1)
            keep(pass.grid, format_text(" by {}, and ranks can join only one kind",
                                        fmt::join(kinds, " and ")));
        const auto is_split_field = [&](const FieldLayout& field) { return is_split(field.grid); };
        if (phase == Phase::step && std::ranges::any_of(pass.anywhere, is_split_field))
            keep(target.grid,
                 " and also reads a split field at any cell, which would take a pass for each");
    }

    std::vector<Grid> grids_;
};

void add_to_survey(SplitSurvey& survey, const BoundPass& pass, Phase phase) {
    for (const FieldLayout& field : pass.read()) {
        const auto is_other = [&](const FieldLayout& changed) {
            return changed.name != field.name;
        };
        if (std::ranges::any_of(pass.written, is_other) ||
            std::ranges::any_of(pass.scattered, is_other))
            survey.sources.insert(field.name);
    }
    if (phase != Phase::step || pass.grid != survey.grids.front()) return;
    survey.cell_cost.operations +=
        static_cast<double>(pass.code.size.weight) * (pass.total ? neighbors_work : 1);
    for (const FieldLayout& field : pass.fields())
        survey.cell_cost.bytes += 2 * static_cast<double>(field.cell_bytes());
    survey.uses_doubles |= pass.code.uses_doubles;
}

/// Gives each of the `chosen` ranks a share by its speed, but no more than it has room for.
std::vector<double> fill_by_speed(const std::vector<RankAbility>& ranks,
                                  std::vector<size_t> chosen) {
    std::ranges::stable_sort(chosen, {},
                             [&](size_t rank) { return ranks[rank].room / ranks[rank].speed; });
    std::vector<double> shares(ranks.size());
    double left = 1;
    double speed = 0;
    for (const size_t rank : chosen) speed += ranks[rank].speed;
    for (const size_t rank : chosen) {
        shares[rank] = std::min(ranks[rank].room, left * ranks[rank].speed / speed);
        left -= shares[rank];
        speed -= ranks[rank].speed;
    }
    return shares;
}

}  // namespace

Grid main_grid(const Sketch& sketch, const ParamValues& params) {
    return work_by_grid(sketch, params).front().grid;
}

SplitSurvey survey_split(const PlanInputs& inputs) {
    const Sketch& sketch = inputs.sketch;
    // No device need hold a whole field, so its limits say nothing yet.
    PlanInputs unbounded = inputs;
    unbounded.device.limits.storage_block_bytes = int64_t{1} << 62;
    std::vector<std::pair<BoundPass, Phase>> passes;
    for (const auto& [specs, phase] : {std::pair(&sketch.step, Phase::step),
                                       {&sketch.init, Phase::init},
                                       {&sketch.measure, Phase::measure}}) {
        for (const PassSpec* spec : leaf_passes(*specs))
            passes.emplace_back(bind_pass(unbounded, *spec, 0), phase);
    }

    GridChooser chooser(work_by_grid(sketch, inputs.params));
    for (size_t before = 0; before != chooser.grids().size();) {
        before = chooser.grids().size();
        for (const auto& [pass, phase] : passes) chooser.consider(pass, phase);
        for (const PopulationSpec& population : sketch.populations) {
            for (const std::string& field : {population.name, population.fields.front()}) {
                chooser.keep_whole(inputs.field(field).grid, population.name, population.origin,
                                   "is a set of particles whose count can change");
            }
        }
    }
    SplitSurvey survey{chooser.grids()};
    for (const auto& [pass, phase] : passes) add_to_survey(survey, pass, phase);
    std::vector<BoundPass> row_users;
    row_users.reserve(passes.size() + sketch.metrics.size());
    for (auto& [pass, phase] : passes) row_users.push_back(std::move(pass));
    for (const MetricSpec& metric : sketch.metrics) {
        if (!metric.derived) row_users.push_back(bind_metric(unbounded, metric, 0));
    }
    survey.particle_sets = find_particle_sets(row_users, survey.grids);
    return survey;
}

double largest_share(const PlanInputs& inputs, const std::vector<Grid>& grids, int64_t bytes) {
    // Streaming in place takes a quarter more at most, and a spare copy as much again.
    constexpr double with_slack = 1.25;
    // The rest is for seams, ops and the driver.
    constexpr double usable_part = 0.9;
    const NameSet stepped = fields_written_by(inputs.sketch.step);
    double room = usable_part * static_cast<double>(bytes);
    double split_bytes = 0;
    double share = 1;
    for (const FieldSpec& spec : inputs.sketch.fields) {
        const FieldLayout field = inputs.field(spec.name);
        const double one_copy = cells_of(field.grid) * static_cast<double>(field.cell_bytes());
        const bool streams = field.type.is_array && field.grid.rank == 3;
        const double all = one_copy * (streams ? with_slack : stepped.contains(spec.name) ? 2 : 1);
        if (std::ranges::count(grids, field.grid) == 0) {
            room -= all;
            continue;
        }
        split_bytes += all;
        const auto largest = static_cast<double>(largest_buffer_bytes(inputs.device));
        share = std::min({share, usable_part * largest / (streams ? all : one_copy),
                          usable_part * 0x1p32 / cells_of(field.grid)});
    }
    return bytes > 0 && split_bytes > 0 ? std::clamp(room / split_bytes, 0x1p-40, share) : share;
}

std::vector<double> balance_shares(const std::vector<RankAbility>& ranks) {
    const double fastest = std::ranges::max(ranks, {}, &RankAbility::speed).speed;
    std::vector<size_t> all(ranks.size());
    std::iota(all.begin(), all.end(), size_t{0});
    std::vector<size_t> fast;
    RankAbility of_all{0, 0};
    RankAbility of_fast{0, 0};
    for (const size_t rank : all) {
        of_all = {of_all.speed + ranks[rank].speed, of_all.room + ranks[rank].room};
        if (ranks[rank].speed < slow_part * fastest) continue;
        fast.push_back(rank);
        of_fast = {of_fast.speed + ranks[rank].speed, of_fast.room + ranks[rank].room};
    }
    const bool spares_slow = of_fast.room >= 1 && of_fast.speed > (1 - spared_part) * of_all.speed;
    return fill_by_speed(ranks, spares_slow ? fast : all);
}

}  // namespace runnel
