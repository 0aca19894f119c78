#include <algorithm>
#include <bit>

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/cell_kernels.hpp"
#include "runnel/sketch/pass.hpp"

namespace runnel {
namespace {

using std::to_string;

/// Other elements per launch of a plain kernel. A fragment loops over them for each of its four
/// cells, and must stay within llvmpipe's budget of loop passes, as must the user's own loops.
constexpr int64_t plain_chunk = 4096;
constexpr int64_t plain_chunk_with_loops = 64;
/// A thread holds more elements only while this many threads are left to fill a large GPU.
constexpr int64_t wanted_threads = 32768;

struct Tiling {
    int threads;
    int held;
    int unroll;
};

/// It keeps a launch on a weak GPU well inside the watchdog's two seconds.
int64_t pairs_per_launch(const State& state) {
    return int64_t{1} << (state.device.engine().capabilities().is_large_card() ? 35 : 32);
}

int power_of_two(int64_t value, int most) {
    return static_cast<int>(std::bit_floor<uint64_t>(std::clamp<int64_t>(value, 1, most)));
}

Tiling choose_tiling(const State& state, const Routine& routine) {
    const SketchTuning& tuning = state.tuning;
    const bool unrolls = !state.device.engine().capabilities().software && !routine.code.has_loops;
    const int64_t tile_room = state.device.engine().limits().shared_bytes /
                              (16 * std::max<int64_t>(1, std::ssize(routine.others)));
    const int64_t usual_threads = std::max<int64_t>(128, routine.grid.cells() / 512);
    const int threads = power_of_two(
        std::min<int64_t>(tuning.pair_threads.value_or(usual_threads), tile_room), 512);
    return {threads,
            tuning.pair_held ? std::max(1, *tuning.pair_held)
                             : power_of_two(routine.grid.cells() / wanted_threads, 2),
            power_of_two(tuning.pair_unroll.value_or(unrolls ? 16 : 1), threads)};
}

/// Sums pair() over ranges of the other elements into a hidden field, then runs update() on it.
class PairsPass : public Pass {
public:
    PairsPass(State& state, Routine routine)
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
                                knob_except("pair_held", {1, 2, 4}, now.held)};
        if (!routine_.code.has_loops) {
            knobs.push_back(knob_except("pair_unroll", {1, 4, 8, 16}, now.unroll));
        }
        return knobs;
    }

private:
    int64_t count() const { return routine_.grid.cells(); }

    void make_tiled(const Tiling& tiling) {
        Recipe recipe{.body = "sketch/pairs_tiled.comp",
                      .slots = {{"THREADS", to_string(tiling.threads)},
                                {"HELD", to_string(tiling.held)},
                                {"UNROLL", to_string(tiling.unroll)}},
                      .outputs = {&total_},
                      .total = &total_};
        tiled_.emplace(state_, routine_, std::move(recipe), [tiling](const Slab& slab, Arguments&) {
            return ceil_div(slab.rows, int64_t{tiling.threads} * tiling.held);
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
    Routine routine_;
    Field total_;
    CellKernels update_;
    int64_t chunk_ = 0;
    std::optional<CellKernels> plain_;
    std::optional<SketchKernel> tiled_;
};

}  // namespace

std::unique_ptr<Pass> make_pairs_pass(State& state, Routine routine) {
    return std::make_unique<PairsPass>(state, std::move(routine));
}

}  // namespace runnel
