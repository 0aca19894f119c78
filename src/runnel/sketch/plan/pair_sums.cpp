#include "runnel/sketch/plan/pair_sums.hpp"

#include <algorithm>
#include <bit>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// Partners per run of a plain pairs kernel. A fragment loops over them for each of its four
/// cells, and must stay within llvmpipe's budget of loop passes, as must the user's own loops.
constexpr int64_t plain_chunk = 4096;
constexpr int64_t plain_chunk_with_loops = 64;
/// Under that cap, what a neighbors kernel takes from each of a particle's 18 runs of the list.
constexpr int64_t capped_chunk = 2048;
constexpr int64_t capped_chunk_with_loops = 16;

/// So many threads fill the reference GPU. With more elements a thread holds several, and with
/// fewer, teams of threads share the sum of each.
constexpr int64_t wanted_threads = 32768;
constexpr int max_tile_threads = 512;
constexpr int min_team_width = 32;
constexpr Cost tiled_pair_cost{.operations = pair_cost.operations, .tiled = true};

/// Up to so many elements, a launch is a large part of a pass's time, so the kernel that sums also
/// runs update(). With more, the sums are better off without the registers that update() takes,
/// and out of reach of its `precise`, which would forbid their fused multiply-adds.
constexpr int64_t max_elements_to_merge = 8192;

int power_of_two(int64_t value, int max) {
    return static_cast<int>(std::bit_floor<uint64_t>(std::clamp<int64_t>(value, 1, max)));
}

PairTilesForm choose_tiles(const PlanInputs& inputs, const BoundPass& pass) {
    const SketchTuning& tuning = inputs.tuning;
    const gl::Capabilities& device = inputs.device;
    const int64_t cells = pass.grid.cells();
    const int64_t filling_threads = device.scaled(wanted_threads);
    const bool underfills = cells < filling_threads && (!device.software || device.strict);
    const int teams =
        tuning.pair_teams.value_or(underfills ? max_tile_threads / min_team_width : 1);
    const int64_t shared_values =
        std::max<int64_t>(1, std::ssize(pass.others)) + (teams > 1 ? 1 : 0);
    const int64_t tile_room = device.limits.shared_bytes / (16 * shared_values);
    const int64_t default_threads =
        teams > 1 ? max_tile_threads : std::max<int64_t>(128, cells / 512);

    PairTilesForm tiles;
    tiles.threads =
        power_of_two(std::min<int64_t>(tuning.pair_threads.value_or(default_threads), tile_room),
                     max_tile_threads);
    tiles.teams = power_of_two(teams, std::max(1, tiles.threads / min_team_width));
    tiles.held = std::max(1, tuning.pair_held.value_or(power_of_two(cells / filling_threads, 2)));
    const int default_unroll =
        device.software || pass.code.has_loops || pass.emulates_doubles ? 1 : 16;
    tiles.unroll = power_of_two(tuning.pair_unroll.value_or(default_unroll), tiles.team_width());
    return tiles;
}

void plan_all_pairs(const PlanInputs& inputs, PassPlan& plan, PairSumsPlan& sums) {
    const BoundPass& pass = plan.bound;
    const int64_t count = pass.grid.cells();
    KernelPlan& kernel = sums.kernel;
    sums.chunk = pass.may_lose_loops ? plain_chunk_with_loops : plain_chunk;
    if (inputs.backend != Backend::automatic || pass.packed || pass.debug || pass.may_lose_loops) {
        kernel =
            plan_cell_kernels(inputs, pass, "rn_add_pairs", kernel.inputs, kernel.outputs).back();
    } else {
        const PairTilesForm tiles = choose_tiles(inputs, pass);
        plan.form = PassForm::tiled;
        kernel.form = tiles;
        plan_slabs(inputs.device, pass, kernel, int64_t{tiles.team_width()} * tiles.held);
        // The partners are cut to fit the budget, since fewer elements would not fill the device.
        const int64_t max_pairs =
            max_units_per_launch(inputs.device, tiled_pair_cost.emulating(pass.emulates_doubles));
        if (!inputs.device.quirks.loop_cap)
            sums.chunk = round_up(ceil_div(max_pairs, count + 1), tiles.threads);
        plan.knobs = {knob_except("pair_threads", {64, 128, 256, 512}, tiles.threads),
                      knob_except("pair_held", {1, 2, 4}, tiles.held),
                      knob_except("pair_teams", {1, 2, 4, 8, 16}, tiles.teams)};
        if (!pass.code.has_loops)
            plan.knobs.push_back(knob_except("pair_unroll", {1, 4, 8, 16}, tiles.unroll));
    }
    const int64_t row_cells = kernel.frame ? 4 * (*kernel.frame)[0] : 1;
    kernel.row_cost = tiled_pair_cost.emulating(pass.emulates_doubles) *
                      (row_cells * std::min(sums.chunk, count));
}

void plan_neighbors(const PlanInputs& inputs, PassPlan& plan, PairSumsPlan& sums) {
    const BoundPass& pass = plan.bound;
    // The kernel also binds the cell list, and the totals both to read and to write.
    const int64_t room = free_storage_blocks(inputs.device.limits, 3);
    if (std::ssize(pass.read()) > room) {
        throw_input_error(pass.origin,
                          "'{}' uses {} fields, and this device can bind {} in a neighbors "
                          "pass; join scalar fields into a vec4, or split the pass",
                          pass.name, pass.read().size(), room);
    }
    require_one_block(pass.read(), pass, inputs.device.limits);
    require_cell_list_room(inputs.device, pass,
                           plan_bins(inputs.sketch, *plan.spec, inputs.params));
    plan.form = PassForm::cell_list;
    sums.kernel.form = NeighborSumsForm{};
    plan_neighbor_launches(inputs.device, pass, 0, sums.kernel);
    sums.chunk = !inputs.device.quirks.loop_cap ? pass.grid.cells()
                 : pass.may_lose_loops          ? capped_chunk_with_loops
                                                : capped_chunk;
}

/// Whether the kernel that sums can also run update(), and should.
bool merges_update(const PassPlan& plan, const PairSumsPlan& sums, const gl::Limits& limits) {
    const BoundPass& pass = plan.bound;
    const bool has_list = plan.form == PassForm::cell_list;
    if (plan.form != PassForm::tiled && !has_list) return false;
    // A pass's loops must not have to share one driver's budget of passes.
    if (pass.debug || pass.may_lose_loops || !pass.scattered.empty()) return false;
    const int64_t room =
        free_storage_blocks(limits, sums.kernel.inputs.size() + (has_list ? 1 : 0));
    return pass.grid.cells() <= std::min(sums.chunk, max_elements_to_merge) &&
           std::ssize(pass.written) <= room;
}

}  // namespace

void plan_pair_sums(const PlanInputs& inputs, PassPlan& plan) {
    const BoundPass& pass = plan.bound;
    PairSumsPlan& sums = plan.sums.emplace();
    sums.total = inputs.lay_out({.name = "rn_total", .type = pass.total.value()}, pass.grid);
    FieldLayouts read = pass.read();
    read.push_back(sums.total);
    sums.kernel = {.inputs = read, .outputs = {sums.total}};
    pass.kind == PassKind::pairs ? plan_all_pairs(inputs, plan, sums)
                                 : plan_neighbors(inputs, plan, sums);
    if (merges_update(plan, sums, inputs.device.limits)) {
        sums.kernel.outputs = pass.written;
        sums.kernel.row_cost.operations += cost_per_cell(pass, sums.kernel).operations;
    } else {
        plan.kernels = plan_cell_kernels(inputs, pass, "rn_update_cell", read, pass.written);
    }
}

void require_cell_list_room(const gl::Capabilities& device, const BoundPass& pass,
                            const Bins& bins) {
    const int64_t bytes = 4 * cell_list_words(pass.grid.cells(), bins);
    const int64_t max_bytes = window_bytes(device);
    if (bytes <= max_bytes) return;
    throw_input_error(pass.origin,
                      "the cell list of '{}' takes {}, and a storage block on this device "
                      "holds {}. Up to {} particles always fit",
                      pass.name, describe_bytes(bytes), describe_bytes(max_bytes),
                      max_bytes / 20 - 1);
}

bool may_crowd(const gl::Capabilities& device, const BoundPass& pass) {
    const int64_t particles = pass.grid.cells();
    return particles * particles >
           max_units_per_launch(device, pair_cost.emulating(pass.emulates_doubles));
}

void plan_neighbor_launches(const gl::Capabilities& device, const BoundPass& pass,
                            int64_t largest_bin, KernelPlan& kernel) {
    const int64_t particles = pass.grid.cells();
    // A particle looks into 27 bins. Crowds may form before the next look, so at least 4096
    // partners are allowed for.
    kernel.row_cost = pair_cost.emulating(pass.emulates_doubles) *
                      std::max<int64_t>(4096, std::min(particles, 27 * largest_bin));
    kernel.launches.clear();
    for (const IndexRange& range :
         split_evenly({0, particles}, max_cells_per_launch(device, kernel.row_cost))) {
        kernel.launches.push_back({range, false, ceil_div(range.count, NeighborSumsForm::threads)});
    }
}

}  // namespace runnel
