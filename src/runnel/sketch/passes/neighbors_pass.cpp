#include <algorithm>
#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/codegen/per_cell_launcher.hpp"
#include "runnel/sketch/passes/pass.hpp"
#include "runnel/sketch/state/cell_list.hpp"

namespace runnel {
namespace {

constexpr int neighbor_threads = 128;
/// It keeps a launch on a weak GPU well inside the watchdog's two seconds, at a liquid's density.
/// Fewer would leave most of a GPU idle, and take no less time.
constexpr int64_t min_particles_per_launch = int64_t{1} << 16;
constexpr int64_t max_particles_per_launch = int64_t{1} << 20;
constexpr int64_t neighbor_pairs_per_launch = int64_t{1} << 32;
/// Looking for crowds waits for the device, and they take many steps to form.
constexpr int64_t runs_between_looks = 64;
/// What one launch takes from each of a particle's 18 runs of the list, where the driver caps a
/// shader's loop passes. The user's own loops must fit too.
constexpr int64_t capped_chunk = 2048;
constexpr int64_t capped_chunk_with_loops = 16;

KernelTemplate sums_recipe(const State& state, const BoundPass& routine, Field& total) {
    constexpr int own_blocks = 3;
    const int64_t room = free_storage_blocks(state.device.engine().limits(), own_blocks);
    if (std::ssize(routine.read()) > room) {
        throw_input_error(routine.origin,
                          "'{}' uses {} fields, and this device can bind {} in a neighbors "
                          "pass; join scalar fields into a vec4, or split the pass",
                          routine.name, routine.read().size(), room);
    }
    require_one_block(routine.read(), routine, state);
    return {.body = "sketch/passes/neighbor_sums.comp",
            .slots = {{"THREADS", std::to_string(neighbor_threads)}},
            .outputs = {&total},
            .total = &total};
}

/// Builds a cell list, sums pair() over it into a hidden field, then runs update() on that.
class NeighborsPass : public Pass {
public:
    NeighborsPass(State& state, BoundPass routine, const PassSpec& spec)
        : state_(state),
          routine_(std::move(routine)),
          spec_(spec),
          total_(state.device, {.name = "rn_total", .type = routine_.total.value()}, routine_.grid,
                 false),
          sums_(state, routine_, sums_recipe(state, routine_, total_)),
          update_(state, routine_, "rn_update_cell", routine_.written, &total_) {
        require_room({state.sketch, spec, state.params});
    }

    void run(Clock clock, int64_t runs) override {
        const Bins bins(state_.sketch, spec_, state_.params);
        require_room(bins);
        for (; runs > 0 && count() > 0; --runs, clock.advance(1)) {
            const Arguments arguments = routine_.scope.arguments(state_);
            add_pairs(clock, bins, arguments);
            update_.run(clock, arguments);
        }
    }

    /// The sort compiles its kernels as it meets them, so this builds one list.
    void prepare(int64_t runs) override {
        if (runs == 0 || count() == 0 || std::exchange(prepared_, true)) return;
        const Bins bins(state_.sketch, spec_, state_.params);
        const Array list = state_.cell_list.list_of(
            state_.device, state_.field(std::get<NeighborsPassSpec>(spec_.body).position), bins);
        const Arguments arguments = routine_.scope.arguments(state_);
        launch(with_list(arguments, bins, list), {}, {0, 0}, {0, 0});
        update_.warm(arguments);
    }

    std::string form() const override { return "cell list"; }

private:
    /// The first, and the one past the last.
    using Range = std::array<int64_t, 2>;

    int64_t count() const { return routine_.grid.cells(); }

    void require_room(const Bins& bins) const {
        const int64_t bytes = 4 * cell_list_words(count(), bins);
        const int64_t most = state_.device.engine().window_bytes();
        if (bytes <= most) return;
        throw_input_error(spec_.origin,
                          "the cell list of '{}' takes {}, and a storage block on this device "
                          "holds {}. Up to {} particles always fit",
                          spec_.name, describe_bytes(bytes), describe_bytes(most), most / 20 - 1);
    }

    static Arguments with_list(Arguments arguments, const Bins& bins, const Array& list) {
        std::ranges::move(bins.arguments(), std::back_inserter(arguments));
        arguments.push_back({"rn_list", reads(list)});
        return arguments;
    }

    void add_pairs(const Clock& clock, const Bins& bins, const Arguments& scope) {
        Device& device = state_.device;
        const Array list = state_.cell_list.list_of(
            device, state_.field(std::get<NeighborsPassSpec>(spec_.body).position), bins);
        const Arguments arguments = with_list(scope, bins, list);
        int64_t chunk = count();
        int64_t longest_run = count();
        if (device.engine().capabilities().quirks.loop_cap) {
            chunk = may_lose_loops(state_, routine_) ? capped_chunk_with_loops : capped_chunk;
            if (chunk < count()) {
                longest_run =
                    std::clamp<int64_t>(3 * largest_bin(device, list, count(), bins), 1, count());
            }
        }
        if (count() * count() > neighbor_pairs_per_launch && runs_++ % runs_between_looks == 0) {
            const int64_t others = std::min(count(), 27 * largest_bin(device, list, count(), bins));
            particles_per_launch_ =
                std::clamp<int64_t>(neighbor_pairs_per_launch / (others + 1),
                                    min_particles_per_launch, max_particles_per_launch);
        }
        for (int64_t part = 0; part < longest_run; part += chunk) {
            for (int64_t first = 0; first < count(); first += particles_per_launch_) {
                launch(arguments, clock, {first, std::min(count(), first + particles_per_launch_)},
                       {part, part + chunk});
                device.engine().pace(count(), particles_per_launch_);
            }
            total_.swap();
            sums_.inspect(clock);
        }
    }

    void launch(Arguments arguments, const Clock& clock, Range particles, Range part_of_runs) {
        const int64_t rows = particles[1] - particles[0];
        sums_.add_arguments(clock, arguments);
        arguments.insert(arguments.end(),
                         {{"rn_first_row", particles[0]},
                          {"rn_rows", rows},
                          {"rn_first_other", part_of_runs[0]},
                          {"rn_end_other", part_of_runs[1]},
                          {"rn_out_rn_total_words", writes(total_.spare()).as_words()}});
        sums_.kernel().dispatch_linear(std::max<int64_t>(1, ceil_div(rows, neighbor_threads)),
                                       arguments);
    }

    State& state_;
    BoundPass routine_;
    const PassSpec& spec_;
    Field total_;
    CompiledPass sums_;
    PerCellLauncher update_;
    bool prepared_ = false;
    int64_t runs_ = 0;
    int64_t particles_per_launch_ = max_particles_per_launch;
};

}  // namespace

std::unique_ptr<Pass> make_neighbors_pass(State& state, BoundPass routine, const PassSpec& spec) {
    return std::make_unique<NeighborsPass>(state, std::move(routine), spec);
}

}  // namespace runnel
