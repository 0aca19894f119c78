#include "runnel/sketch/passes/fusion.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/codegen/per_cell_launcher.hpp"
#include "runnel/sketch/passes/strips.hpp"

namespace runnel {
namespace {

using namespace strips;
using std::to_string;

/// A lane's margin comes from its direct neighbour, which has four cells.
constexpr int max_fused_radius = 4;
/// With more, a 3-D kernel can take minutes to compile.
constexpr int largest_volume_radius = 1;

/// Registers for the rows that the levels keep. A thread has 255, and spilling costs more than a
/// deeper pipeline saves.
constexpr int register_budget = 150;
/// In 3-D, several groups must share a multiprocessor to hide each other's barriers.
constexpr int volume_register_budget = 80;
constexpr int64_t volume_shared_budget = 24576;
/// A smaller grid does not repay compiling the kernel.
constexpr int64_t min_volume_cells = int64_t{1} << 18;
/// Tokens of user code in all levels. Heavier code is bound by arithmetic, not by memory.
constexpr int weight_budget = 1600;
/// The same over all unrolled rows, to bound the time that compiling takes.
constexpr int unrolled_weight_budget = 6000;
/// Reads of a cell in all copies of the user's code. From about 360, NVIDIA's compiler stops
/// inlining, which is 100 times slower; forced to go on, it takes up to minutes.
constexpr int read_budget = 300;
/// The same where the levels are a loop. At twice this, a program has too many instructions.
constexpr int rolled_read_budget = 450;
/// Unrolling gains more than depth, down to this.
constexpr int min_unrolled_depth = 6;
/// A deep, unrolled kernel takes many seconds to compile, which a smaller grid does not repay.
constexpr int64_t large_grid_cells = int64_t{1} << 22;
constexpr int small_grid_depth = 4;
/// Strips that keep a large GPU busy.
constexpr int64_t wanted_gpu_strips = 4096;
constexpr int64_t wanted_gpu_groups = 1024;
constexpr int64_t wanted_software_strips = 16;
constexpr int64_t tallest_band = 256;
constexpr int default_strips = 4;
constexpr std::array depths{16, 12, 8, 6, 4, 3, 2};

bool can_fuse(const State& state, const BoundPass& routine) {
    return routine.grid.rank >= 2 &&
           routine.radius <= (is_volume(routine) ? largest_volume_radius : max_fused_radius) &&
           !state.packed && !state.debug && routine.scattered.empty() &&
           routine.scope.metrics.empty() && !routine.uses_arrays() &&
           routine.grid.size[0] >= margin_of(routine) && routine.grid.size[1] > 0 &&
           std::ssize(routine.written) <=
               free_storage_blocks(state.device.engine().limits(), routine.read().size());
}

bool fits(const State& state, const BoundPass& routine, int depth) {
    const int64_t halo = int64_t{depth} * margin_of(routine);
    return halo <= routine.grid.rows() &&
           strip_cells(state, routine, depth) >= lanes_of(state, routine) &&
           4 * strip_lines(state, routine, depth) >= lines_of(state, routine) &&
           shared_bytes(state, routine, depth) <= state.device.engine().limits().shared_bytes &&
           window_rows(routine.read()).value_or(INT64_MAX) >= min_window_rows(halo);
}

bool splits_edges(const State& state, const BoundPass& routine) {
    return state.tuning.splits_edges.value_or(has_edges(routine) &&
                                              !state.device.engine().capabilities().software);
}

/// The pragma that unrolls the levels again would unroll the user's loops too.
bool rolls_levels(const State& state, const BoundPass& routine) {
    return uses_shuffles(state) && !routine.code.has_loops;
}

/// `rows` counts the rows that the code is spelt out for, over all levels.
bool inlines(const State& state, const BoundPass& routine, int rows) {
    // Starting a cell reads each field twice, and edge rules make a read twice as long.
    const int64_t reads = routine.code.nearby_reads + 2 * std::ssize(routine.nearby);
    const int copies = (has_edges(routine) ? 2 : 1) * (splits_edges(state, routine) ? 2 : 1);
    const int budget = rolls_levels(state, routine) ? rolled_read_budget : read_budget;
    return state.device.engine().capabilities().software || rows * reads * copies <= budget;
}

/// It is measured only where lanes shuffle, and elsewhere left to `runnel tune`.
bool pays_in_volume(const State& state, const BoundPass& routine, int depth) {
    const int kept_cells = 2 * (is_star(routine) ? 4 : 6 * view_lines(routine));
    const bool fills_strips = std::min(routine.grid.size[0], routine.grid.size[1]) >= default_lines;
    return uses_shuffles(state) && !needs_guard(routine) && fills_strips &&
           routine.grid.cells() >= min_volume_cells && depth <= 3 &&
           depth * kept_cells * words_per_cell(routine) <= volume_register_budget &&
           shared_bytes(state, routine, depth) <= volume_shared_budget &&
           depth * routine.code.weight <= weight_budget && inlines(state, routine, depth);
}

bool pays(const State& state, const BoundPass& routine, int depth) {
    if (is_volume(routine)) return pays_in_volume(state, routine, depth);
    const int margin = margin_of(routine);
    const int kept_words = 2 * margin * (4 + 2 * margin) * words_per_cell(routine);
    // One shader run would spend a band's worth of cells on the driver's budget of loop passes.
    if (may_lose_loops(state, routine)) return false;
    if (routine.grid.cells() < large_grid_cells && depth > small_grid_depth) return false;
    return depth * kept_words <= register_budget && depth * routine.code.weight <= weight_budget &&
           inlines(state, routine, depth);
}

int max_unrolled(const State& state, const BoundPass& routine, int depth) {
    const UserCode& code = routine.code;
    // Loops and macros hide how many reads there are.
    if (code.has_loops || code.has_computed_indices) return 1;
    // After this many rows, the kept ones are back in the registers where they began.
    const int cycle = 2 * margin_of(routine) + 1;
    const bool small = cycle * depth * code.weight <= unrolled_weight_budget;
    return small && inlines(state, routine, cycle * depth) ? cycle : 1;
}

int unroll_of(const State& state, const BoundPass& routine, int depth) {
    if (state.tuning.unroll) return std::max(1, *state.tuning.unroll);
    if (state.device.engine().capabilities().software || routine.grid.cells() < large_grid_cells ||
        is_volume(routine)) {
        return 1;
    }
    return max_unrolled(state, routine, depth);
}

int64_t band_rows(const State& state, const BoundPass& routine, int64_t rows, int64_t strips_across,
                  int64_t halo) {
    if (state.tuning.band_rows) return std::max(1, *state.tuning.band_rows);
    if (is_volume(routine))
        return std::clamp<int64_t>(rows * strips_across / wanted_gpu_groups, 8, 64);
    const int64_t wanted =
        state.device.engine().capabilities().software ? wanted_software_strips : wanted_gpu_strips;
    return std::clamp(rows * strips_across / wanted, std::min(halo, tallest_band), tallest_band);
}

/// For sketch/passes/fused_view.glsl: from a row GAP rows inside an edge, the row FARTHER away is
/// outside.
std::vector<Slots> reaches(int margin) {
    std::vector<Slots> list;
    for (int gap = 0; gap < margin; ++gap) {
        for (int farther = gap + 1; farther <= margin; ++farther) {
            list.push_back({{"GAP", to_string(gap)}, {"FARTHER", to_string(farther)}});
        }
    }
    return list;
}

}  // namespace

int choose_fusion_depth(const State& state, const BoundPass& routine) {
    if (!can_fuse(state, routine)) return 0;
    if (state.tuning.depth) {
        int depth = *state.tuning.depth;
        while (depth >= 2 && !fits(state, routine, depth)) --depth;
        return depth >= 2 ? depth : 0;
    }
    int deepest = 0;
    for (const int depth : depths) {
        if (!fits(state, routine, depth) || !pays(state, routine, depth)) continue;
        if (depth >= min_unrolled_depth && unroll_of(state, routine, depth) > 1) return depth;
        deepest = std::max(deepest, depth);
    }
    return deepest;
}

std::vector<Knob> fusion_knobs(const State& state, const BoundPass& routine, int depth) {
    if (!can_fuse(state, routine) || may_lose_loops(state, routine)) return {};
    // Past these bounds, a kernel could take minutes to compile.
    std::vector<int> compilable{1};
    for (const int other : depths) {
        const int rows = other * unroll_of(state, routine, other);
        if (fits(state, routine, other) && inlines(state, routine, rows) &&
            rows * routine.code.weight <= unrolled_weight_budget) {
            compilable.push_back(other);
        }
    }
    std::vector<Knob> knobs{knob_except("depth", compilable, depth)};
    if (depth == 1) return knobs;
    knobs.push_back(knob_except("unroll", {1, max_unrolled(state, routine, depth)},
                                unroll_of(state, routine, depth)));
    std::vector<int> bands{16, 32, 64, 128, 256, 512};
    std::erase_if(bands, [&](int rows) { return rows > routine.grid.rows(); });
    knobs.push_back(knob_except("band_rows", bands, state.tuning.band_rows.value_or(0)));
    if (is_volume(routine)) {
        knobs.push_back(knob_except("lines", {24, 32, 48, 64}, lines_of(state, routine)));
    } else if (uses_shuffles(state)) {
        knobs.push_back(
            knob_except("strips", {1, 2, 4, 8}, state.tuning.strips.value_or(default_strips)));
    }
    return knobs;
}

SlabLauncher make_fused_kernel(State& state, const BoundPass& routine, int depth) {
    const int margin = margin_of(routine);
    const bool shuffles = uses_shuffles(state);
    const int strips_per_group =
        shuffles && !is_volume(routine)
            ? std::clamp(state.tuning.strips.value_or(default_strips), 1, 32)
            : 1;
    const int lanes = lanes_of(state, routine);
    const int lines = lines_of(state, routine);
    KernelTemplate recipe{.body = "sketch/passes/fused.comp",
                          .slots = {{"DEPTH", to_string(depth)},
                                    {"MARGIN", to_string(margin)},
                                    {"KEPTROWS", to_string(2 * margin)},
                                    {"ROWCELLS", to_string(view_lines(routine) * (4 + 2 * margin))},
                                    {"VIEWLINES", to_string(view_lines(routine))},
                                    {"DOWN", is_volume(routine) ? "z" : "y"},
                                    {"LINES", to_string(lines)},
                                    {"LANES", to_string(lanes)},
                                    {"STRIPS", to_string(strips_per_group)},
                                    {"THREADS", to_string(lanes * lines * strips_per_group)},
                                    {"UNROLL", to_string(unroll_of(state, routine, depth))},
                                    {"SHUFFLES", flag(shuffles)},
                                    {"SPLITS", flag(splits_edges(state, routine))},
                                    {"ROLLED", flag(rolls_levels(state, routine))},
                                    {"STAR", flag(is_star(routine))},
                                    {"FIXEDSLOTS", flag(has_fixed_slots(routine))},
                                    {"GUARDED", flag(needs_guard(routine))}},
                          .lists = {{"REACH", reaches(margin)}},
                          .outputs = routine.written,
                          .shuffles = shuffles,
                          .moves_quads = true,
                          .halo = int64_t{depth} * margin,
                          .runs_per_cell = depth};
    const int64_t across = strips_in_band(state, routine, depth);
    const auto layout = [&state, &routine, across, strips_per_group, halo = recipe.halo](
                            const Slab& slab, Arguments& arguments) {
        const int64_t rows = band_rows(state, routine, slab.rows, across, halo);
        arguments.push_back({"rn_band_rows", rows});
        return ceil_div(across * ceil_div(slab.rows, rows), strips_per_group);
    };
    return {state, routine, std::move(recipe), layout};
}

}  // namespace runnel
