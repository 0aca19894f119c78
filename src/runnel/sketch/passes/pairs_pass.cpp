#include <algorithm>
#include <bit>

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/codegen/per_cell_launcher.hpp"
#include "runnel/sketch/passes/pass.hpp"

namespace runnel {
namespace {

using std::to_string;

/// Other elements per launch of a plain kernel. A fragment loops over them for each of its four
/// cells, and must stay within llvmpipe's budget of loop passes, as must the user's own loops.
constexpr int64_t plain_chunk = 4096;
constexpr int64_t plain_chunk_with_loops = 64;
/// So many fill a large GPU. With more elements a thread holds several, and with fewer, teams of
/// threads share the sum of each.
constexpr int64_t wanted_threads = 32768;
constexpr int max_threads = 512;
constexpr int narrowest_team = 32;
constexpr int max_teams = max_threads / narrowest_team;

struct Tiling {
    int threads;
    int held;
    int unroll;
    int teams;

    int team_width() const { return threads / teams; }
};

/// It keeps a launch on a weak GPU well inside the watchdog's two seconds.
int64_t pairs_per_launch(const State& state) {
    return int64_t{1} << (state.device.engine().capabilities().is_large_card() ? 35 : 32);
}

int power_of_two(int64_t value, int most) {
    return static_cast<int>(std::bit_floor<uint64_t>(std::clamp<int64_t>(value, 1, most)));
}

Tiling choose_tiling(const State& state, const BoundPass& routine) {
    const SketchTuning& tuning = state.tuning;
    const Engine& engine = state.device.engine();
    const bool software = engine.capabilities().software;
    const int64_t cells = routine.grid.cells();
    const bool underfills = cells < wanted_threads && (!software || engine.strict());
    const int teams = tuning.pair_teams.value_or(underfills ? max_teams : 1);
    const int64_t shared_values =
        std::max<int64_t>(1, std::ssize(routine.others)) + (teams > 1 ? 1 : 0);
    const int64_t tile_room = engine.limits().shared_bytes / (16 * shared_values);
    const int64_t default_threads = teams > 1 ? max_threads : std::max<int64_t>(128, cells / 512);

    Tiling tiling{};
    tiling.threads = power_of_two(
        std::min<int64_t>(tuning.pair_threads.value_or(default_threads), tile_room), max_threads);
    tiling.teams = power_of_two(teams, std::max(1, tiling.threads / narrowest_team));
    tiling.held = std::max(1, tuning.pair_held.value_or(power_of_two(cells / wanted_threads, 2)));
    const int default_unroll = software || routine.code.has_loops ? 1 : 16;
    tiling.unroll = power_of_two(tuning.pair_unroll.value_or(default_unroll), tiling.team_width());
    return tiling;
}

/// Sums pair() over ranges of the other elements into a hidden field, then runs update() on it.
class PairsPass : public Pass {
public:
    PairsPass(State& state, BoundPass routine)
        : state_(state),
          routine_(std::move(routine)),
          total_(state.device, {.name = "rn_total", .type = routine_.total.value()}, routine_.grid,
                 state.packed),
          update_(state, routine_, "rn_update_cell", routine_.written, &total_) {
        const bool loop_cap = state.device.engine().capabilities().quirks.loop_cap;
        chunk_ = may_lose_loops(state, routine_) ? plain_chunk_with_loops : plain_chunk;
        if (state.backend != Backend::automatic || state.packed || state.debug ||
            chunk_ != plain_chunk) {
            plain_.emplace(state, routine_, "rn_add_pairs", Fields{&total_}, &total_);
            return;
        }
        const Tiling tiling = choose_tiling(state, routine_);
        make_tiled(tiling);
        if (!loop_cap)
            chunk_ = round_up(ceil_div(pairs_per_launch(state), count() + 1), tiling.threads);
    }

    void run(Clock clock, int64_t runs) override {
        for (; runs > 0; --runs, clock.advance(1)) {
            const Arguments arguments = routine_.scope.arguments(state_);
            for (int64_t first = 0; first < count(); first += chunk_) {
                add_pairs(clock, with_range(arguments, first));
            }
            update_.run(clock, arguments);
        }
    }

    void prepare(int64_t /*runs*/) override {
        const Arguments arguments = with_range(routine_.scope.arguments(state_), 0);
        if (tiled_) tiled_->warm(arguments);
        if (plain_) plain_->warm(arguments);
        update_.warm(arguments);
    }

    std::string form() const override { return tiled_ ? "tiled" : "cells"; }

    std::vector<Knob> knobs() const override {
        if (!tiled_) return {};
        const Tiling now = choose_tiling(state_, routine_);
        std::vector<Knob> knobs{knob_except("pair_threads", {64, 128, 256, 512}, now.threads),
                                knob_except("pair_held", {1, 2, 4}, now.held),
                                knob_except("pair_teams", {1, 2, 4, 8, 16}, now.teams)};
        if (!routine_.code.has_loops) {
            knobs.push_back(knob_except("pair_unroll", {1, 4, 8, 16}, now.unroll));
        }
        return knobs;
    }

private:
    int64_t count() const { return routine_.grid.cells(); }

    void make_tiled(const Tiling& tiling) {
        KernelTemplate recipe{.body = "sketch/passes/pairs_tiled.comp",
                              .slots = {{"THREADS", to_string(tiling.threads)},
                                        {"TEAMS", to_string(tiling.teams)},
                                        {"WIDTH", to_string(tiling.team_width())},
                                        {"HELD", to_string(tiling.held)},
                                        {"UNROLL", to_string(tiling.unroll)}},
                              .outputs = {&total_},
                              .total = &total_};
        tiled_.emplace(state_, routine_, std::move(recipe), [tiling](const Slab& slab, Arguments&) {
            return ceil_div(slab.rows, int64_t{tiling.team_width()} * tiling.held);
        });
    }

    Arguments with_range(Arguments arguments, int64_t first) const {
        arguments.push_back({"rn_first_other", first});
        arguments.push_back({"rn_end_other", std::min(count(), first + chunk_)});
        return arguments;
    }

    void add_pairs(const Clock& clock, const Arguments& arguments) {
        if (plain_) plain_->run(clock, arguments);
        if (tiled_) {
            tiled_->run(clock, arguments);
            total_.swap();
        }
        state_.device.engine().pace(count() * std::min(chunk_, count()), pairs_per_launch(state_));
    }

    State& state_;
    BoundPass routine_;
    Field total_;
    PerCellLauncher update_;
    int64_t chunk_ = 0;
    std::optional<PerCellLauncher> plain_;
    std::optional<SlabLauncher> tiled_;
};

}  // namespace

std::unique_ptr<Pass> make_pairs_pass(State& state, BoundPass routine) {
    return std::make_unique<PairsPass>(state, std::move(routine));
}

}  // namespace runnel
