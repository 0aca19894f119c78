#include "runnel/sketch/plan/fusion_candidate.hpp"

#include <algorithm>
#include <bit>

#include "runnel/sketch/plan/memory_plan.hpp"

namespace runnel {
namespace {

/// The strips, or in 3-D the groups, that keep the reference GPU busy.
constexpr int64_t wanted_gpu_strips = 4096;
constexpr int64_t wanted_gpu_groups = 1024;
constexpr int64_t wanted_software_strips = 16;
constexpr int64_t max_band_rows = 256;
/// A multiprocessor runs 8, 12 or 24 strips of a deep kernel at once, so these fill it evenly.
constexpr int64_t strips_per_turn = 24;
/// About so many of them run at once if the kernel is deep.
constexpr int64_t resident_strips = 10;
constexpr int lanes_without_shuffles = 64;
/// The counts here are for strips as wide as NVIDIA's warps.
constexpr int warp_lanes = 32;
/// A band is tall enough with this many rows for its halo squared. Shallow kernels have many strips
/// running at once, and gain more from evening out their work.
constexpr int64_t ample_rows_per_squared_halo = 5;
constexpr int64_t least_ample_rows = 32;
constexpr int default_warps = 4;
/// From this depth, few strips run at once, and they finish more evenly in groups of their own.
constexpr int lone_strip_depth = 12;
constexpr int64_t max_volume_band_rows = 64;
constexpr int lanes_per_own_line = 8;
constexpr std::array line_counts{32, 24, 16};
/// Small 3-D strips share a multiprocessor, to hide each other's barriers.
constexpr int64_t small_strip_shared_bytes = 24576;
/// A large one has a multiprocessor to itself.
constexpr int large_strip_lines = 48;

}  // namespace

FusionCandidate::FusionCandidate(const PlanInputs& plan_inputs,
                                 const std::vector<PassPlan>& phase_passes,
                                 const Round& fused_round, StripShape shape)
    : inputs(plan_inputs),
      passes(phase_passes),
      round(fused_round),
      grid(passes[round.parts.front()].bound.grid),
      shape_(shape) {
    for (const size_t pass : round.parts) parts.push_back(&passes[pass].bound);
    for (const size_t pass : round.runs) {
        const auto part = std::ranges::find(round.parts, pass);
        if (part != round.parts.end()) order.push_back(part - round.parts.begin());
    }
    form.slots = shape.slots;
    form.pipeline = build_pipeline(parts, order);
    survey_code();
    choose_strips();
}

void FusionCandidate::survey_code() {
    for (const auto& [name, value] : form.pipeline.entries)
        add_fields(loaded, {form.pipeline.values[value].field});
    for (const size_t part : order) {
        const BoundPass& pass = *parts[part];
        add_fields(loaded, pass.anywhere);
        size.add(pass.code.size);
        // Starting a cell reads each field twice.
        size.add({.reads = 2 * static_cast<int>(pass.nearby.size())});
        is_guarded |= needs_guard(pass);
        is_capped_ |= pass.may_lose_loops;
        form.may_fault |= may_stray(pass) || pass.may_lose_loops || pass.scope.reads_numbers;
    }
}

void FusionCandidate::choose_strips() {
    bool wraps_x = false;
    bool wraps_y = false;
    for (const PipelineValue& value : form.pipeline.values) {
        has_edges |= !value.field.wraps(0) || !value.field.wraps(grid.rank - 1);
        wraps_x |= value.field.wraps(0);
        wraps_y |= value.field.wraps(1);
    }
    // A guard would keep the code from the cells that such strips have in place of a halo.
    form.ends_at_edges = {!is_guarded && !wraps_x, !is_guarded && !wraps_y && is_volume()};
    const SketchTuning& tuning = inputs.tuning;
    const gl::Features& features = inputs.device.features;
    form.shuffles = features.shuffle_lanes > 0 && !shape_.avoids_shuffles;
    form.lanes = form.shuffles ? features.shuffle_lanes : lanes_without_shuffles;
    form.fills_subgroup = form.shuffles && form.lanes == features.subgroup_size;
    if (is_volume()) {
        const int lanes = tuning.lanes.value_or(shape_.own_lines * lanes_per_own_line);
        form.lanes = static_cast<int>(
            std::bit_floor<unsigned>(std::clamp(lanes, 8, std::min(form.lanes, warp_lanes))));
        // No edge may lie between a thread's lines.
        form.own_lines =
            grid.size[1] % 2 == 0 && tuning.own_lines.value_or(shape_.own_lines) > 1 ? 2 : 1;
    }
    // The pragma that unrolls the rounds again would try to unroll every loop.
    form.rolls_rounds = inputs.device.quirks.slow_inlining && form.shuffles && !size.has_open_loops;
    form.fixed_slots = grid.size[0] % form.slots == 0 || (!is_guarded && !wraps_x);
}

FusedOutputs FusionCandidate::outputs(int depth) const {
    return plan_fused_outputs(passes, round, form.pipeline, depth);
}

int FusionCandidate::halo(int depth, int axis, int side) const {
    return depth * form.pipeline.growth.at(axis).at(side);
}

int64_t FusionCandidate::row_halo(int depth) const {
    return std::max(halo(depth, axis_rows, 0), halo(depth, axis_rows, 1));
}

int64_t FusionCandidate::shared_line_bytes(int depth) const {
    int64_t bytes = 0;
    for (const PipelineValue& value : form.pipeline.values)
        bytes += form.posts(value) ? value.field.type.bytes() : 0;
    return bytes * depth * form.slots * form.lanes;
}

int FusionCandidate::lines(int depth) const {
    if (!is_volume()) return 1;
    if (inputs.tuning.lines)
        return std::clamp(*inputs.tuning.lines / 4 * 4, 4, 1024 / form.lanes * form.own_lines);
    if (shape_.is_large) return std::min(large_strip_lines, 1024 / form.lanes);
    const auto* fitting = std::ranges::find_if(line_counts, [&](int count) {
        return count * shared_line_bytes(depth) <= shared_budget();
    });
    return fitting == line_counts.end() ? line_counts.back() : *fitting;
}

int64_t FusionCandidate::strip_lanes(int depth) const {
    return form.lanes - ceil_div(halo(depth, axis_across, 0), form.slots) -
           ceil_div(halo(depth, axis_across, 1), form.slots);
}

int64_t FusionCandidate::strip_lines(int depth) const {
    return lines(depth) - round_up(halo(depth, axis_lines, 0), form.own_lines) -
           round_up(halo(depth, axis_lines, 1), form.own_lines);
}

int64_t FusionCandidate::strips(int depth) const {
    const auto along = [&](int axis, int64_t own, int64_t whole) {
        const int64_t extent = grid.size.at(axis) - (form.ends_at_edges.at(axis) ? whole - own : 0);
        return ceil_div(std::max<int64_t>(extent, 1), own);
    };
    return along(axis_across, form.slots * strip_lanes(depth), int64_t{form.slots} * form.lanes) *
           (is_volume() ? along(axis_lines, strip_lines(depth), lines(depth)) : 1);
}

int FusionCandidate::strips_per_group(int depth) const {
    if (is_volume() || !form.shuffles) return 1;
    const int warps = depth >= lone_strip_depth ? 1 : default_warps;
    return std::clamp(inputs.tuning.strips.value_or(warps * warp_lanes / form.lanes), 1,
                      1024 / form.lanes);
}

int64_t FusionCandidate::shared_budget() const {
    return shape_.is_large ? inputs.device.limits.shared_bytes : small_strip_shared_bytes;
}

int64_t FusionCandidate::uncapped_rows(int depth) const {
    if (!is_capped_) return INT32_MAX;
    // Half of the cap is left for the loops of math functions and for open loops.
    const int64_t passes_a_row = 1 + int64_t{size.loop_passes} * depth * cells_of_thread();
    return gl::capped_loop_passes / 2 / passes_a_row - 2 * row_halo(depth) -
           inputs.tuning.unroll.value_or(1);
}

// Tall bands waste less on halos, and short ones fill the device.
int64_t FusionCandidate::usual_band_rows(int depth, int64_t slab_rows) const {
    const gl::Capabilities& device = inputs.device;
    const int64_t across = strips(depth) * members();
    const int64_t strip_rows = slab_rows * across;
    const int processors = device.hardware.multiprocessors;
    if (is_volume()) {
        const int64_t rows = std::clamp<int64_t>(strip_rows / device.scaled(wanted_gpu_groups), 8,
                                                 max_volume_band_rows);
        if (!shape_.is_large) return rows;
        // The last turn of the multiprocessors takes further bands for free.
        const int64_t groups = round_up(across * ceil_div(slab_rows, rows), processors);
        return ceil_div(slab_rows, groups / across);
    }
    const int64_t fewest = std::clamp<int64_t>(row_halo(depth), 1, max_band_rows);
    const auto strips_in = [&](int64_t warps) {
        return warps * std::max(1, warp_lanes / form.lanes);
    };
    const int64_t wanted =
        device.software ? wanted_software_strips : strips_in(device.scaled(wanted_gpu_strips));
    const int64_t rows = std::clamp(strip_rows / wanted, fewest, max_band_rows);
    if (device.software || rows < 4 * fewest) return rows;
    // With bands this long, a last turn that is half empty would cost several percent.
    const int64_t turn = strips_in(strips_per_turn * processors);
    const int64_t ample = std::max(least_ample_rows, ample_rows_per_squared_halo * fewest * fewest);
    const int64_t turns = std::max<int64_t>(1, strip_rows / (turn * ample));
    return ceil_div(slab_rows, std::max<int64_t>(1, turns * turn / across));
}

int64_t FusionCandidate::band_rows(int depth, int64_t slab_rows) const {
    const int64_t rows = inputs.tuning.band_rows.value_or(usual_band_rows(depth, slab_rows));
    return std::max<int64_t>(1, std::min(rows, uncapped_rows(depth)));
}

int64_t FusionCandidate::edge_band_rows(int depth, int64_t slab_rows) const {
    const gl::Capabilities& device = inputs.device;
    if (is_volume() || device.software || inputs.tuning.band_rows)
        return band_rows(depth, slab_rows);
    const int64_t at_once =
        resident_strips * device.hardware.multiprocessors * std::max(1, warp_lanes / form.lanes);
    return ceil_div(slab_rows, std::max<int64_t>(1, at_once / 2 / strips(depth)));
}

bool FusionCandidate::fits_one_launch(int depth, const FieldLayouts& stored) const {
    Cost cell{static_cast<double>(size.weight) * depth};
    for (const FieldLayouts* fields : {&loaded, &stored}) {
        for (const FieldLayout& field : *fields) {
            if (field.windowed()) return false;
            cell.bytes += static_cast<double>(field.cell_bytes());
        }
    }
    return grid.cells() <= max_cells_per_launch(inputs.device, cell);
}

std::string FusionCandidate::broken_limit(int depth) const {
    const gl::Limits& limits = inputs.device.limits;
    if (row_halo(depth) > grid.rows()) return "its grid is smaller than the halo of fused runs";
    if (4 * strip_lanes(depth) < form.lanes || 4 * strip_lines(depth) < lines(depth))
        return "together the runs reach so far that a strip would be all halo";
    const FusedOutputs written = outputs(depth);
    FieldLayouts stored = written.fields;
    add_fields(stored, written.taps);
    const int64_t unused_error_block = form.may_fault ? 0 : 1;
    if (std::ssize(stored) > free_storage_blocks(limits, loaded.size()) + unused_error_block)
        return "one kernel cannot bind all the fields";
    if (is_line() && parts.front()->partition.is_partial)
        return "its one axis is split between ranks";
    if (is_line() && !fits_one_launch(depth, stored))
        return "its one axis is too long for a single launch";
    if (shared_bytes(depth) > limits.shared_bytes)
        return "the fused kernel would need more shared memory than the device has";
    if (!windows_hold(loaded, row_halo(depth)) || !windows_hold(stored, row_halo(depth)))
        return "a field is larger than a storage block, and cannot be bound with the halo";
    if (!has_room_for_spares(inputs, stored))
        return "the device has no room for the second copies that fusing needs";
    if (is_capped_ && (size.has_open_loops ? !inputs.tuning.depth : uncapped_rows(depth) < 1))
        return "this driver might cut short its loops, or those in a sine of doubles; a GPU would "
               "not";
    return "";
}

}  // namespace runnel
