#include "runnel/sketch/plan/pair_sums.hpp"

#include <algorithm>
#include <bit>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// Partners per run of a plain pairs kernel. A fragment loops over them for each of its four
/// cells, and must stay within llvmpipe's budget of loop passes, as must the user's own loops.
constexpr int64_t plain_chunk = 4096;
constexpr int64_t plain_chunk_with_loops = 64;
/// Kernels count partners in an int.
constexpr int64_t max_chunk = int64_t{1} << 30;
/// Under that cap, what a neighbors kernel takes from each of a particle's 18 runs of the list.
constexpr int64_t capped_chunk = 2048;
constexpr int64_t capped_chunk_with_loops = 16;

/// So many threads fill the reference GPU. With more elements a thread holds several, and with
/// fewer, teams of threads share the sum of each.
constexpr int64_t wanted_threads = 32768;
constexpr int max_tile_threads = 512;
constexpr int min_team_width = 32;
/// A few elements that meet a second set get teams down to this width.
constexpr int min_two_set_width = 4;
/// Teams add their totals through shared memory, and unrolling copies the additions, so a total
/// with more words gets neither.
constexpr int max_small_total_words = 16;
/// Compound totals are cut into slices until there are so many threads. update() adds an element's
/// slices one after another, which bounds their number.
constexpr int64_t wanted_sliced_threads = 131072;
constexpr int64_t max_slices = 256;
/// The tiles, or in a neighbors pass the partners, that make a slice worth its own total.
constexpr int64_t min_tiles_per_slice = 2;
constexpr int64_t min_partners_per_slice = 256;
constexpr Cost tiled_pair_cost{.operations = pair_cost.operations, .tiled = true};

/// Up to so many elements, a launch is a large part of a pass's time, so the kernel that sums also
/// runs update(). With more, the sums are better off without the registers that update() takes,
/// and out of reach of its `precise`, which would forbid their fused multiply-adds.
constexpr int64_t max_elements_to_merge = 8192;
/// With so few partners, the trip of the totals through memory would take longer than the sums.
constexpr int64_t few_partners = 64;

int power_of_two(int64_t value, int max) {
    return static_cast<int>(std::bit_floor<uint64_t>(std::clamp<int64_t>(value, 1, max)));
}

/// The hidden field. That of a compound total holds its words.
FieldLayout lay_out_totals(const PlanInputs& inputs, const BoundPass& pass, int64_t slices) {
    const PairTotal& total = pass.total.value();
    const int words = total.result.words();
    FieldSpec spec{.name = "rn_total"};
    if (slices > 1) {
        spec.type = {"uint", DType::uint32};
        FieldLayout sliced = inputs.lay_out(spec, {2, {slices * words, pass.grid.cells(), 1}});
        // A rank's rows are bound at once, and there are only as many slices as let them fit.
        sliced.partition = {pass.partition.own};
        sliced.fits_one_block = true;
        return sliced;
    }
    spec.type = total.is_compound
                    ? CellType{format_text("float[{}]", words), DType::float32, words, true}
                    : cell_type_named(total.result.glsl).value();
    return inputs.lay_out(spec, pass.grid);
}

/// The fields that the pass's kernels bind. Others that are split come as records.
FieldLayouts bound_fields(const BoundPass& pass) {
    if (!pass.other_partition.is_split()) return pass.read();
    FieldLayouts fields = pass.nearby;
    add_fields(fields, pass.anywhere);
    return fields;
}

/// The same for the kernel of the sums, which finds the ids of one set in its cell list.
FieldLayouts summed_fields(const BoundPass& pass) {
    FieldLayouts fields = bound_fields(pass);
    if (pass.kind == PassKind::neighbors && pass.other_set.empty())
        std::erase_if(fields, [](const FieldLayout& field) { return field.particle_set; });
    return fields;
}

/// Refuses a kernel of the sums that cannot also bind the totals, both to read and to write.
void require_sum_bindings(const gl::Limits& limits, const BoundPass& pass) {
    const bool is_neighbors = pass.kind == PassKind::neighbors;
    const bool has_list = is_neighbors || pass.other_partition.is_split();
    const int64_t room =
        free_storage_blocks(limits, 2 + (has_list ? 1 : 0) + (pass.reads_remote_cells() ? 1 : 0));
    const int64_t used = std::ssize(summed_fields(pass));
    if (used <= room) return;
    throw_input_error(pass.origin,
                      "'{}' uses {} fields, and this device can bind {} in a {}; join scalar "
                      "fields into a vec4, or split the pass",
                      pass.name, used, room,
                      !is_neighbors               ? "pairs pass that ranks share"
                      : pass.reads_remote_cells() ? "neighbors pass that reads other ranks' cells"
                                                  : "neighbors pass");
}

/// Gives the kernel of the sums its fields, with as many of the `wanted` slices as would help a
/// kernel that has so many `threads` without them.
void bind_totals(const PlanInputs& inputs, const BoundPass& pass, PairSumsPlan& sums,
                 int64_t threads = 1, int64_t wanted = 1) {
    const gl::Capabilities& device = inputs.device;
    int64_t slices = 1;
    if (pass.total->is_compound && (!device.software || device.strict) && threads > 0) {
        const int64_t slice_bytes = 4 * pass.own_cells() * pass.total->result.words();
        slices = std::min({wanted, max_slices, device.scaled(wanted_sliced_threads) / threads,
                           window_bytes(device) / std::max<int64_t>(1, slice_bytes)});
    }
    sums.total = lay_out_totals(inputs, pass, slices);
    sums.kernel = {.inputs = summed_fields(pass), .outputs = {sums.total}};
    sums.kernel.inputs.push_back(sums.total);
}

/// The shared memory that a thread of a tiled kernel may take, with every padding.
int64_t tile_bytes(const BoundPass& pass, bool has_teams) {
    const bool has_wide = std::ranges::any_of(
        pass.others, [](const FieldLayout& field) { return field.type.bytes() > 16; });
    const int64_t others = (has_wide ? 32 : 16) * std::max<int64_t>(1, std::ssize(pass.others));
    if (!has_teams) return others;
    const std::vector<ScalarPart>& scalars = pass.total->result.scalars;
    const int64_t widest = std::ranges::max(scalars, {}, &ScalarPart::words).words();
    return others + round_up(4 * widest * std::ssize(scalars), 16);
}

PairTilesForm choose_tiles(const PlanInputs& inputs, const BoundPass& pass) {
    const SketchTuning& tuning = inputs.tuning;
    const gl::Capabilities& device = inputs.device;
    const int64_t cells = pass.own_cells();
    const int64_t filling_threads = device.scaled(wanted_threads);
    const bool underfills = cells < filling_threads && (!device.software || device.strict);
    const bool has_two_sets = !pass.other_set.empty();
    const bool is_small = pass.total->result.words() <= max_small_total_words;
    const int min_width =
        has_two_sets ? std::max(min_two_set_width, power_of_two(2 * cells - 1, min_team_width))
                     : min_team_width;
    const bool wants_teams =
        underfills && is_small && (!has_two_sets || pass.partners > few_partners);
    const int teams = tuning.pair_teams.value_or(wants_teams ? max_tile_threads / min_width : 1);
    const int64_t tile_room = device.limits.shared_bytes / tile_bytes(pass, teams > 1);
    const int64_t default_threads =
        teams > 1 ? max_tile_threads : std::max<int64_t>(128, cells / 512);

    PairTilesForm tiles;
    tiles.threads =
        power_of_two(std::min<int64_t>(tuning.pair_threads.value_or(default_threads), tile_room),
                     max_tile_threads);
    tiles.teams = power_of_two(teams, std::max(1, tiles.threads / min_width));
    const int default_held = is_small ? power_of_two(cells / filling_threads, 2) : 1;
    // A thread skips its partners if its element is dead, which takes one element a thread.
    tiles.held = pass.population.empty() ? std::max(1, tuning.pair_held.value_or(default_held)) : 1;
    const int default_unroll =
        device.software || pass.code.has_loops || pass.emulates_doubles || !is_small ? 1 : 16;
    tiles.unroll = power_of_two(tuning.pair_unroll.value_or(default_unroll), tiles.team_width());
    return tiles;
}

void plan_all_pairs(const PlanInputs& inputs, PassPlan& plan, PairSumsPlan& sums) {
    const BoundPass& pass = plan.bound;
    const int64_t count = pass.own_cells();
    if (pass.other_partition.is_split() || pass.reads_remote_cells())
        require_sum_bindings(inputs.device.limits, pass);
    KernelPlan& kernel = sums.kernel;
    sums.chunk = pass.may_lose_loops ? plain_chunk_with_loops : plain_chunk;
    if (inputs.backend != Backend::automatic || pass.packed || pass.debug || pass.may_lose_loops) {
        bind_totals(inputs, pass, sums);
        kernel =
            plan_cell_kernels(inputs, pass, "rn_add_pairs", kernel.inputs, kernel.outputs).back();
    } else {
        const PairTilesForm tiles = choose_tiles(inputs, pass);
        const int64_t group_cells = int64_t{tiles.team_width()} * tiles.held;
        bind_totals(inputs, pass, sums, ceil_div(count, group_cells) * tiles.threads,
                    pass.partners / (min_tiles_per_slice * tiles.threads));
        plan.form = PassForm::tiled;
        kernel.form = tiles;
        plan_slabs(inputs.device, pass, kernel, group_cells);
        for (KernelLaunch& launch : kernel.launches) launch.groups *= slices_of(pass, kernel);
        // The partners are cut to fit the budget, since fewer elements would not fill the device.
        const int64_t max_pairs =
            max_units_per_launch(inputs.device, tiled_pair_cost.emulating(pass.emulates_doubles));
        if (!inputs.device.quirks.loop_cap)
            sums.chunk =
                round_up(std::min(ceil_div(max_pairs, count + 1), max_chunk), tiles.threads);
        plan.knobs = {knob_except("pair_threads", {64, 128, 256, 512}, tiles.threads),
                      knob_except("pair_held", {1, 2, 4}, tiles.held),
                      knob_except("pair_teams", {1, 2, 4, 8, 16}, tiles.teams)};
        if (!pass.code.has_loops)
            plan.knobs.push_back(knob_except("pair_unroll", {1, 4, 8, 16}, tiles.unroll));
    }
    if (pass.other_partition.is_split()) {
        sums.chunk =
            std::min(sums.chunk, window_bytes(inputs.device) / 4 / PartnerRecord(pass).bound_words);
    }
    const int64_t row_cells = kernel.frame ? 4 * (*kernel.frame)[0] : 1;
    kernel.row_cost = tiled_pair_cost.emulating(pass.emulates_doubles) *
                      (row_cells * std::min(sums.chunk, pass.partners));
}

void plan_neighbors(const PlanInputs& inputs, PassPlan& plan, PairSumsPlan& sums) {
    const BoundPass& pass = plan.bound;
    require_sum_bindings(inputs.device.limits, pass);
    require_one_block(pass.read(), pass, inputs.device.limits);
    require_cell_list_room(inputs.device, pass,
                           plan_bins(inputs.sketch, *plan.spec, inputs.params));
    bind_totals(inputs, pass, sums, pass.own_cells(),
                pass.other_set.empty() ? 1 : pass.partners / min_partners_per_slice);
    plan.form = PassForm::cell_list;
    sums.kernel.form = NeighborSumsForm{};
    plan_neighbor_launches(inputs.device, pass, pass.partition.own, 0, sums.kernel);
    sums.chunk = !inputs.device.quirks.loop_cap ? std::max<int64_t>(1, pass.partners)
                 : pass.may_lose_loops          ? capped_chunk_with_loops
                                                : capped_chunk;
}

/// Whether the kernel that sums can also run update(), and should.
bool merges_update(const PassPlan& plan, const PairSumsPlan& sums, const gl::Limits& limits) {
    const BoundPass& pass = plan.bound;
    const bool has_list = plan.form == PassForm::cell_list;
    if (plan.form != PassForm::tiled && !has_list) return false;
    // A pass's loops must not have to share one driver's budget of passes.
    if (pass.debug || pass.may_lose_loops || !pass.turnovers.empty()) return false;
    // The totals are not final if more blocks or ranks add to them, or if the kernel may run again.
    const bool has_all =
        !pass.other_partition.is_split() || (has_list && pass.partition.is_split());
    if (!has_all || pass.reads_remote_cells()) return false;
    const int64_t room =
        free_storage_blocks(limits, sums.kernel.inputs.size() + (has_list ? 1 : 0));
    const bool is_short = std::max(pass.grid.cells(), pass.partners) <= max_elements_to_merge ||
                          pass.partners <= few_partners;
    return is_short && pass.partners <= sums.chunk && slices_of(pass, sums.kernel) == 1 &&
           std::ssize(pass.written) <= room;
}

}  // namespace

void plan_pair_sums(const PlanInputs& inputs, PassPlan& plan) {
    const BoundPass& pass = plan.bound;
    PairSumsPlan& sums = plan.sums.emplace();
    pass.kind == PassKind::pairs ? plan_all_pairs(inputs, plan, sums)
                                 : plan_neighbors(inputs, plan, sums);
    if (merges_update(plan, sums, inputs.device.limits)) {
        sums.kernel.outputs = pass.written;
        sums.kernel.row_cost.operations += cost_per_cell(pass, sums.kernel).operations;
    } else {
        FieldLayouts read = bound_fields(pass);
        read.push_back(sums.total);
        plan.kernels = plan_update_kernels(inputs, pass, read, pass.written);
    }
}

PartnerRecord::PartnerRecord(const BoundPass& pass) {
    const bool is_listed = pass.kind == PassKind::neighbors;
    sent_words = is_listed ? 1 : 0;
    for (const FieldLayout& field : pass.others) {
        first_words[field.name] = sent_words;
        sent_words += field.type.words();
    }
    bound_words = static_cast<int>(round_up(std::max(1, sent_words), 4));
    if (is_listed && first_words.try_emplace(pass.listed_position(), sent_words).second)
        sent_words += pass.listed_words;
}

bool reads_records(const BoundPass& pass, const KernelPlan& kernel) {
    const auto* cells = std::get_if<CellsForm>(&kernel.form);
    return pass.other_partition.is_split() &&
           (cells == nullptr || cells->function == "rn_add_pairs");
}

int64_t slices_of(const BoundPass& pass, const KernelPlan& kernel) {
    const FieldLayout* total = find_named(kernel.inputs, "rn_total");
    if (total == nullptr || total->grid.rank == 1) return 1;
    return total->grid.size[0] / pass.total.value().result.words();
}

void require_cell_list_room(const gl::Capabilities& device, const BoundPass& pass,
                            const Bins& bins) {
    const int64_t max_bytes = window_bytes(device);
    if (pass.other_partition.is_split()) {
        // The ghosts, and a rank's part of the table, are known only in the run.
        const int64_t each = 4 * (bins.entry_words() + PartnerRecord(pass).bound_words);
        const int64_t own = pass.other_partition.own.count;
        if (own * each <= max_bytes) return;
        throw_input_error(pass.origin,
                          "the cell list of '{}' takes {} for a rank's {} particles, and a storage "
                          "block on its device holds {}. Use more ranks",
                          pass.name, describe_bytes(own * each), own, describe_bytes(max_bytes));
    }
    const int64_t bytes = 4 * cell_list_words(pass.partners, bins);
    if (bytes <= max_bytes) return;
    throw_input_error(pass.origin,
                      "the cell list of '{}' takes {}, and a storage block on this device "
                      "holds {}. Up to {} particles always fit",
                      pass.name, describe_bytes(bytes), describe_bytes(max_bytes),
                      max_bytes / (4 * bins.entry_words() + 4) - 1);
}

bool may_crowd(const gl::Capabilities& device, const BoundPass& pass) {
    return pass.grid.cells() * pass.partners >
           max_units_per_launch(device, pair_cost.emulating(pass.emulates_doubles));
}

void plan_neighbor_launches(const gl::Capabilities& device, const BoundPass& pass, IndexRange rows,
                            int64_t largest_bin, KernelPlan& kernel) {
    // A particle looks into 27 bins. Crowds may form before the next look, so at least 4096
    // partners are allowed for.
    kernel.row_cost = pair_cost.emulating(pass.emulates_doubles) *
                      std::max<int64_t>(4096, std::min(pass.partners, 27 * largest_bin));
    kernel.launches.clear();
    for (const IndexRange& range :
         split_evenly(rows, max_cells_per_launch(device, kernel.row_cost))) {
        const int64_t threads = range.count * slices_of(pass, kernel);
        kernel.launches.push_back({range, {}, ceil_div(threads, NeighborSumsForm::threads)});
    }
}

}  // namespace runnel
