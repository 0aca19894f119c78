#include "runnel/sketch/plan/fusion.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/binding/merged_pass.hpp"
#include "runnel/sketch/plan/fusion_gains.hpp"

namespace runnel {
namespace {

/// Wider stencils keep too many rows in registers.
constexpr int max_fused_radius = 4;
/// With a larger radius, a 3-D strip would be mostly halo, and could take minutes to compile.
constexpr int max_volume_radius = 1;
/// With more words in a cell of all the fields, a lane has registers for two cells only.
constexpr int max_words_of_four_slots = 8;
/// A smaller grid has too few large strips to fill a GPU.
constexpr int64_t min_cells_for_large_strips = int64_t{1} << 25;
/// In a narrower subgroup, the halo of several rounds may leave a strip few cells of its own.
constexpr int min_lanes_of_deep_strips = 32;
/// A run waits for a fused kernel to compile if a pass runs so often in it, or on so many cells.
constexpr int64_t long_run_passes = 64;
constexpr int64_t long_run_cells = int64_t{1} << 31;
constexpr std::array depths{16, 12, 8, 6, 4, 3, 2, 1};

/// The depths that the device can run, the greatest first.
std::vector<int> possible_depths(const FusionCandidate& fusion, int64_t max_rounds) {
    std::vector<int> possible;
    std::ranges::copy_if(depths, std::back_inserter(possible), [&](int depth) {
        return depth >= fusion.min_depth() && depth <= max_rounds &&
               fusion.broken_limit(depth).empty();
    });
    return possible;
}

/// The depth to use; 0 to stay unfused.
int choose_depth(const FusionCandidate& fusion, int64_t max_rounds) {
    const gl::Capabilities& device = fusion.inputs.device;
    if (const std::optional<int>& wanted = fusion.inputs.tuning.depth) {
        for (auto depth = static_cast<int>(std::min<int64_t>(*wanted, max_rounds));
             depth >= fusion.min_depth(); --depth) {
            if (fusion.broken_limit(depth).empty()) return depth;
        }
        return 0;
    }
    int best = 0;
    for (const int depth : possible_depths(fusion, max_rounds)) {
        // Strict mode fuses even where that is slower, so that small tests reach this kernel. It
        // spares a GPU's compiler long code, on which NVIDIA's can take many minutes.
        if (device.strict && depth <= 2 && (device.software || compiles_quickly(fusion, depth)))
            return std::max(best, depth);
        if (!is_profitable(fusion, depth)) continue;
        if (best == 0 || (is_short_of_work(fusion)
                              ? seconds_per_round(fusion, depth) < seconds_per_round(fusion, best)
                              : is_deep_enough(fusion, depth))) {
            best = depth;
        }
    }
    return best;
}

/// Four slots share a lane's overhead best. Fewer shorten each thread, which on a small grid is
/// what takes the time. On a large one, they leave room for more rounds of long code.
int choose_slots(const PlanInputs& inputs, const std::vector<PassPlan>& passes, const Round& round,
                 int64_t max_rounds, bool avoids_shuffles) {
    const auto shape_of = [&](int slots) {
        return StripShape{.slots = slots, .avoids_shuffles = avoids_shuffles};
    };
    if (inputs.tuning.slots) return slots_within(*inputs.tuning.slots);
    FieldLayouts fields;
    for (const size_t part : round.parts) {
        add_fields(fields, passes[part].bound.nearby);
        add_fields(fields, passes[part].bound.written);
    }
    int words = 0;
    for (const FieldLayout& field : fields) words += field.type.words();
    int best = words > max_words_of_four_slots ? 2 : 4;
    const FusionCandidate widest(inputs, passes, round, shape_of(best));
    if (!is_short_of_work(widest)) {
        const int depth = choose_depth(widest, max_rounds);
        const int halved = choose_depth({inputs, passes, round, shape_of(2)}, max_rounds);
        return !widest.is_volume() && depth <= shallow_depth && halved > depth ? 2 : best;
    }
    std::optional<double> best_seconds;
    for (int slots = best; slots > 0; slots /= 2) {
        const FusionCandidate fusion(inputs, passes, round, shape_of(slots));
        const int depth = choose_depth(fusion, max_rounds);
        if (depth == 0) continue;
        const double seconds = seconds_per_round(fusion, depth);
        if (best_seconds && seconds >= *best_seconds) continue;
        best = slots;
        best_seconds = seconds;
    }
    return best;
}

StripShape choose_shape(const PlanInputs& inputs, const std::vector<PassPlan>& passes,
                        const Round& round, int64_t max_rounds) {
    const int slots = choose_slots(inputs, passes, round, max_rounds, false);
    const StripShape large{slots, 2, true};
    const FusionCandidate fusion(inputs, passes, round, large);
    if (!fusion.is_volume() && fusion.form.lanes < min_lanes_of_deep_strips) {
        const StripShape wider{.slots = choose_slots(inputs, passes, round, max_rounds, true),
                               .avoids_shuffles = true};
        // Shuffles need no barriers, so they win unless a narrow strip's halo rules them out.
        const int narrow_depth = choose_depth({inputs, passes, round, {slots}}, max_rounds);
        const int wider_depth = choose_depth({inputs, passes, round, wider}, max_rounds);
        if (narrow_depth < (inputs.tuning.depth ? wider_depth : (wider_depth + 1) / 2))
            return wider;
    }
    if (!fusion.is_volume() || inputs.tuning.depth) return {slots};
    if (fusion.all_cells() >= inputs.device.scaled(min_cells_for_large_strips) &&
        choose_depth(fusion, max_rounds) >= large_strip_depth)
        return large;
    // Four wide cells in a line would span several sectors of memory, so they lie two by two.
    const bool is_wide = std::ranges::any_of(
        fusion.loaded, [](const FieldLayout& field) { return field.cell_bytes() > 8; });
    return is_wide && slots == 4 && !inputs.tuning.slots ? StripShape{2, 2} : StripShape{slots};
}

FusedKernel fused_kernel(const FusionCandidate& fusion, const BoundPass& merged, int depth) {
    FusedOutputs written = fusion.outputs(depth);
    FusedForm form = fusion.form;
    form.depth = depth;
    form.lines = fusion.lines(depth);
    form.strips_per_group = fusion.strips_per_group(depth);
    form.unroll = unrolled_rows(fusion, depth);
    form.splits_edges = splits_edges(fusion, depth);
    form.stores = std::move(written.stores);
    KernelPlan kernel{form, fusion.loaded, written.fields, fusion.row_halo(depth)};
    kernel.taps = std::move(written.taps);
    // Of a field that is loaded, other strips read a halo.
    for (const FieldLayout& field : kernel.outputs) {
        if (find_named(kernel.inputs, field.name) == nullptr)
            kernel.overwrites.emplace(field.name, field);
    }
    plan_slabs(fusion.inputs.device, merged, kernel, 1);
    if (fusion.is_line()) kernel.launches = {{{0, fusion.grid.cells()}}};
    for (KernelLaunch& launch : kernel.launches) {
        const int64_t slab_rows = fusion.is_line() ? 1 : launch.count;
        const int64_t rows = launch.seam_row ? fusion.edge_band_rows(depth, slab_rows)
                                             : fusion.band_rows(depth, slab_rows);
        launch.uniforms["rn_band_rows"] = rows;
        launch.groups =
            ceil_div(fusion.strips(depth) * ceil_div(slab_rows, rows), form.strips_per_group);
    }
    return {std::move(kernel), std::move(written.recordings)};
}

FusedGroup fused_group(const FusionCandidate& fusion, int deepest) {
    const PlanInputs& inputs = fusion.inputs;
    FusedGroup group{fusion.round, merge_passes(fusion.parts, fusion.order)};
    group.kernels.push_back(fused_kernel(fusion, group.bound, deepest));
    // These take the rounds that the deepest kernel leaves over.
    for (const int depth : {shallow_depth, inputs.device.strict || fusion.is_volume() ? 2 : 0, 1}) {
        if (depth >= fusion.min_depth() && depth < deepest && fusion.broken_limit(depth).empty() &&
            (inputs.device.strict || inputs.tuning.depth || is_profitable(fusion, depth))) {
            group.kernels.push_back(fused_kernel(fusion, group.bound, depth));
        }
    }
    if (inputs.device.strict || inputs.tuning.depth) return group;
    const int64_t runs = std::min(long_run_passes, long_run_cells / fusion.all_cells());
    const Clock& clock = fusion.passes[fusion.round.parts.front()].clock;
    group.min_steps = ceil_div(runs, clock.visits_per_step);
    return group;
}

/// An outline that only tells the group from others.
FusionOutline name_group(const std::vector<PassPlan>& passes, const Round& round,
                         int64_t max_rounds) {
    return {passes[round.parts.front()].bound.stream, std::ssize(round.runs),
            std::ssize(round.parts), max_rounds};
}

/// Other depths, and other shapes of the strips at the chosen `depth`.
std::vector<Knob> fusion_knobs(const FusionCandidate& fusion, int64_t max_rounds, int depth) {
    std::vector<int> others = possible_depths(fusion, max_rounds);
    std::erase_if(others, [&](int other) { return !compiles_at_all(fusion, other); });
    others.push_back(0);
    std::vector<Knob> knobs{knob_except("depth", others, depth)};
    if (depth == 0) return knobs;
    const FusedForm& form = fusion.form;
    knobs.push_back(
        knob_except("unroll", {1, max_unrolled_rows(fusion, depth)}, unrolled_rows(fusion, depth)));
    std::vector<int> bands{16, 32, 64, 128, 256, 512};
    std::erase_if(bands, [&](int rows) { return rows > fusion.rows(); });
    knobs.push_back(knob_except("band_rows", bands, fusion.inputs.tuning.band_rows.value_or(0)));
    knobs.push_back(knob_except("slots", {1, 2, 4}, form.slots));
    if (fusion.is_volume()) {
        knobs.push_back(knob_except("lines", {16, 24, 32, 48, 64}, fusion.lines(depth)));
        knobs.push_back(knob_except("own_lines", {1, 2}, form.own_lines));
        std::vector<int> widths{8, 16, 32};
        std::erase_if(widths, [&](int lanes) {
            return form.shuffles && lanes > fusion.inputs.device.features.shuffle_lanes;
        });
        knobs.push_back(knob_except("lanes", widths, form.lanes));
    } else if (form.shuffles) {
        knobs.push_back(knob_except("strips", {1, 2, 4, 8}, fusion.strips_per_group(depth)));
    }
    return knobs;
}

FusionChoice choose_fusion(const PlanInputs& inputs, const std::vector<PassPlan>& passes,
                           const Round& round, int64_t max_rounds) {
    const FusionCandidate fusion(inputs, passes, round,
                                 choose_shape(inputs, passes, round, max_rounds));
    if (max_rounds < fusion.min_depth())
        return {.reason = "it needs a repeat of 2 or more, or other passes to fuse with"};
    FusionChoice choice{.reason = fusion.broken_limit(fusion.min_depth())};
    if (!choice.reason.empty()) return choice;
    const int depth = choose_depth(fusion, max_rounds);
    choice.knobs = fusion_knobs(fusion, max_rounds, depth);
    if (depth > 0) {
        FusedGroup& group = choice.group.emplace(fused_group(fusion, depth));
        group.outline = name_group(passes, round, max_rounds);
        group.outline.min_steps = group.min_steps;
        std::ranges::transform(group.kernels, group.outline.depths.begin(),
                               [](const FusedKernel& kernel) { return kernel.plan.depth(); });
    } else {
        choice.reason = inputs.tuning.depth ? "tuning turned fusing off" : drawback_of(fusion);
    }
    return choice;
}

/// Makes kernels of the depths that another rank chose, if this device can run them.
FusionChoice follow_outline(const PlanInputs& inputs, const std::vector<PassPlan>& passes,
                            const Round& round, const FusionOutline& agreed) {
    FusionChoice choice = choose_fusion(inputs, passes, round, agreed.max_rounds);
    if (!choice.group || choice.group->outline.depths != agreed.depths) {
        PlanInputs told = inputs;
        told.tuning.depth = agreed.depths.front();
        const FusionCandidate fusion(inputs, passes, round,
                                     choose_shape(told, passes, round, agreed.max_rounds));
        FusedGroup group{round, merge_passes(fusion.parts, fusion.order)};
        for (const int depth : agreed.depths) {
            if (depth == 0) break;
            if (std::string limit = fusion.broken_limit(depth); !limit.empty())
                return {.reason = std::move(limit)};
            group.kernels.push_back(fused_kernel(fusion, group.bound, depth));
        }
        choice = {std::move(group)};
    }
    choice.group.value().min_steps = agreed.min_steps;
    choice.group.value().outline = agreed;
    return choice;
}

}  // namespace

const FusedKernel* FusedGroup::kernel_for(int64_t rounds) const {
    const auto found = std::ranges::find_if(
        kernels, [&](const FusedKernel& kernel) { return kernel.plan.depth() <= rounds; });
    return found == kernels.end() ? nullptr : &*found;
}

std::string obstacle_to_fusing(const PlanInputs& inputs, const PassPlan& plan) {
    const BoundPass& pass = plan.bound;
    const int widest = pass.grid.rank == 3 ? max_volume_radius : max_fused_radius;
    if (pass.kind != PassKind::stencil && pass.kind != PassKind::map)
        return "only maps and stencils fuse";
    if (inputs.backend != Backend::automatic) return "only the auto back end fuses";
    if (inputs.debug) return "debugging checks each run on its own";
    if (pass.emulates_doubles) return "it computes in doubles, which this device emulates";
    if (!pass.scattered.empty()) return "it scatters";
    if (!pass.turnovers.empty()) return "it spawns or kills particles";
    if (plan.takes_members_in_turn) return "it runs for one member at a time";
    if (!pass.scope.metrics.empty()) return "it reads a metric";
    if (pass.reads_remote_cells()) return "it reads cells that other ranks may have";
    if (pass.order.own || !pass.order.at_home.empty()) return "its particles move between ranks";
    if (!plan.broadcast.empty()) return "ranks with unlike devices take its results from rank 0";
    if (inputs.split.draws)
        return "it is a fragment shader here; --profile h100 shows what a GPU would do";
    if (pass.grid.rank == 1 && pass.uses_arrays()) return "it uses arrays on a grid of one axis";
    if (!pass.live_counts.empty() && pass.grid.rank == 1) return "it counts live particles";
    if (pass.radius > widest) return format_text("its radius is above {}", widest);
    if (pass.packed)
        return "the fields are packed in textures here; --profile h100 shows what a GPU would do";
    if (pass.grid.shortest() < std::max(pass.radius, 1))
        return "its grid is smaller than its radius";
    return "";
}

FusionChoice plan_fusion(const PlanInputs& inputs, const std::vector<PassPlan>& passes,
                         const Round& round, int64_t max_rounds) {
    if (!inputs.agreed_fusion) return choose_fusion(inputs, passes, round, max_rounds);
    for (const FusionOutline& agreed : *inputs.agreed_fusion) {
        FusionOutline named = name_group(passes, round, max_rounds);
        named.depths = agreed.depths;
        named.min_steps = agreed.min_steps;
        if (named == agreed) return follow_outline(inputs, passes, round, agreed);
    }
    return {.reason = "the ranks have not agreed to fuse it"};
}

}  // namespace runnel
