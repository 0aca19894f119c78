#include "runnel/sketch/plan/fusion_gains.hpp"

#include <algorithm>

namespace runnel {
namespace {

/// Of 255 registers, those for the rows that the rounds keep. Spilling costs more than a deeper
/// pipeline saves.
constexpr int register_budget = 150;
/// In 3-D, several groups must share a multiprocessor to hide each other's barriers.
constexpr int volume_register_budget = 80;
/// Those for indices and partial results. With the working rows they do not shrink on a GPU with
/// fewer registers, so there they set the limit.
constexpr int index_registers = 24;
constexpr int min_registers_to_unroll = 128;
constexpr int small_strip_depth = 3;
/// A smaller 3-D grid does not repay compiling the kernel.
constexpr int64_t min_volume_cells = int64_t{1} << 18;
constexpr int64_t min_volume_side = 32;
constexpr int64_t tap_bytes_in_unknown_memory = int64_t{1} << 28;
/// Tokens of work for each byte that the passes move one by one. Heavier code is bound by
/// arithmetic, and a halo would only add to that. A small grid still gains by its fewer launches.
constexpr int64_t work_per_byte = 32;
constexpr int64_t work_per_byte_when_small = 150;
/// A kernel is as deep as it need be once its tokens of work are so many for each byte that it
/// moves. Each run costs some tokens besides its own.
constexpr int64_t balancing_work_per_byte = 86;
constexpr int64_t tokens_per_run = 16;
/// Tokens of user code in all rounds and slots. These bound the time that compiling takes: for any
/// kernel, for one on a small grid, and counting unrolled rows too.
constexpr int64_t weight_budget = 18000;
constexpr int64_t light_weight_budget = 6400;
constexpr int64_t unrolled_weight_budget = 28000;
/// Tokens of work in all rounds and slots, and counting unrolled rows too. A longer loop outgrows
/// the instruction cache, or has its registers spilled, and can be three times slower.
constexpr int64_t work_budget = 7200;
constexpr int64_t unrolled_work_budget = 9600;
/// Beside longer code, edge rules cost too little to be worth a second copy of it.
constexpr int max_split_weight = 300;
/// Reads of a cell in all copies of the user's code. From about 1440, NVIDIA's compiler stops
/// inlining, which is 100 times slower; forced to go on, it takes up to minutes.
constexpr int64_t read_budget = 1200;
/// The read budget where the rounds are a loop. At twice this, a program has too many instructions.
constexpr int64_t rolled_read_budget = 1800;

/// Round numbers for the reference GPU: a launch, one instruction of a warp that runs alone, the
/// warps whose instructions take no longer than one's, and the bandwidth.
constexpr double launch_seconds = 4e-6;
constexpr double instruction_seconds = 2e-9;
constexpr double overlapping_warps = 2048;
constexpr double bytes_per_second = 3e12;
constexpr double tokens_per_instruction = 4;
constexpr double warp_threads = 32;
/// What a stage spends on each row besides the code: exchanges, edge rules and moves.
constexpr int64_t tokens_per_stage = 40;

int64_t bytes_of_a_cell(const FieldLayouts& fields) {
    int64_t bytes = 0;
    for (const FieldLayout& field : fields) bytes += field.cell_bytes();
    return bytes;
}

/// The bytes of a cell that one run of the pass moves on its own; 0 if it launches nothing.
int64_t unfused_bytes(const PassPlan& pass) {
    int64_t bytes = 0;
    for (const KernelPlan& kernel : pass.kernels) {
        if (!kernel.launches.empty())
            bytes += bytes_of_a_cell(kernel.inputs) + bytes_of_a_cell(kernel.outputs);
    }
    return bytes;
}

int64_t unfused_bytes(const FusionCandidate& fusion) {
    int64_t bytes = 0;
    for (const size_t part : fusion.order)
        bytes += unfused_bytes(fusion.passes[fusion.round.parts[part]]);
    return bytes;
}

int64_t fused_bytes(const FusionCandidate& fusion, int depth) {
    const FusedOutputs written = fusion.outputs(depth);
    return bytes_of_a_cell(fusion.loaded) + bytes_of_a_cell(written.fields) +
           bytes_of_a_cell(written.taps);
}

double seconds_of_launch(const gl::Capabilities& device, double threads, double tokens_a_thread,
                         double bytes) {
    const double size =
        static_cast<double>(device.hardware.multiprocessors) / gl::reference_multiprocessors;
    const double waves = std::max(1.0, threads / warp_threads / (size * overlapping_warps));
    return std::max({launch_seconds, bytes / (size * bytes_per_second),
                     waves * tokens_a_thread / tokens_per_instruction * instruction_seconds});
}

/// How many times faster the fused kernel should be than the passes one by one.
double expected_gain(const FusionCandidate& fusion, int depth) {
    const auto cells = static_cast<double>(fusion.all_cells());
    double seconds = 0;
    for (const size_t part : fusion.order) {
        const PassPlan& pass = fusion.passes[fusion.round.parts[part]];
        const auto moved = static_cast<double>(unfused_bytes(pass));
        if (moved > 0)
            seconds += seconds_of_launch(fusion.inputs.device, cells, pass.bound.code.size.weight,
                                         cells * moved);
    }
    return is_short_of_work(fusion) ? seconds / seconds_per_round(fusion, depth)
                                    : static_cast<double>(depth * unfused_bytes(fusion)) /
                                          static_cast<double>(fused_bytes(fusion, depth));
}

bool within_read_budget(const FusionCandidate& fusion, int depth, int rows) {
    // Edge rules make a read twice as long.
    const int64_t copies = int64_t{depth} * rows * fusion.cells_of_thread() *
                           (fusion.has_edges ? 2 : 1) * (splits_edges(fusion, depth) ? 2 : 1);
    return fusion.inputs.device.software ||
           copies * fusion.size.reads <=
               (fusion.form.rolls_rounds ? rolled_read_budget : read_budget);
}

bool is_bound_by_arithmetic(const FusionCandidate& fusion) {
    return fusion.size.work() >
           std::max<int64_t>(8, unfused_bytes(fusion)) *
               (is_short_of_work(fusion) ? work_per_byte_when_small : work_per_byte);
}

/// The registers that the rounds keep from row to row.
int kept_words(const FusionCandidate& fusion, int depth) {
    const FusedForm& form = fusion.form;
    int words = 0;
    for (const PipelineValue& value : fusion.form.pipeline.values) {
        const auto [left, right] = value.reach[axis_across];
        const auto [before, after] = value.reach[axis_lines];
        const int cells = !value.keeps_margins
                              ? fusion.cells_of_thread()
                              : (form.slots + left + right) * (form.own_lines + before + after);
        words += (value.ages - 1) * cells * value.field.type.words();
    }
    return depth * words;
}

/// The registers of the rows that one round is working on.
int working_words(const FusionCandidate& fusion) {
    int words = 0;
    for (const PipelineValue& value : fusion.form.pipeline.values) {
        const auto [left, right] = value.reach[axis_across];
        const auto [before, after] = value.reach[axis_lines];
        words += (fusion.form.slots + left + right) * (fusion.form.own_lines + before + after) *
                 value.field.type.words();
    }
    return words;
}

bool fits_registers(const FusionCandidate& fusion, int depth) {
    const gl::Capabilities& device = fusion.inputs.device;
    const int kept = kept_words(fusion, depth);
    return kept <= device.scaled_registers(register_budget) &&
           kept + working_words(fusion) + index_registers <= device.hardware.registers;
}

bool has_large_grid(const FusionCandidate& fusion) {
    return fusion.all_cells() >= fusion.inputs.device.scaled(large_grid_cells);
}

/// Why a 3-D kernel of this depth is not expected to gain; empty if it is.
std::string drawback_in_volume(const FusionCandidate& fusion, int depth) {
    const Grid& grid = fusion.grid;
    // 3-D has been measured only where lanes shuffle.
    if (!fusion.form.shuffles || fusion.inputs.device.software)
        return "in 3-D it is not expected to be faster on this device";
    if (fusion.all_cells() < min_volume_cells ||
        std::min(grid.size[0], grid.size[1]) < min_volume_side) {
        return format_text(
            "in 3-D it is not expected to be faster under {} cells, or a width or height of {}",
            min_volume_cells, min_volume_side);
    }
    if (depth > (fusion.form.own_lines > 1 ? large_strip_depth : small_strip_depth) ||
        !fits_registers(fusion, depth) || kept_words(fusion, depth) > volume_register_budget ||
        2 * fusion.strip_lines(depth) < fusion.lines(depth) ||
        fusion.shared_bytes(depth) > fusion.shared_budget()) {
        return "the slices that it keeps would take too many registers or too much shared memory";
    }
    return fusion.is_guarded ? "in 3-D it is not expected to be faster with loops, or with offsets "
                               "or indices that are not plain numbers"
                             : "";
}

/// A probe must not take most of the device's memory.
bool has_modest_taps(const FusionCandidate& fusion, int depth) {
    const int64_t memory = fusion.inputs.device.memory_bytes;
    return bytes_of_a_cell(fusion.outputs(depth).taps) * fusion.all_cells() <=
           (memory > 0 ? memory / 8 : tap_bytes_in_unknown_memory);
}

}  // namespace

bool compiles_quickly(const FusionCandidate& fusion, int depth) {
    return fusion.code_weight(depth) <= weight_budget && within_read_budget(fusion, depth, 1);
}

bool compiles_at_all(const FusionCandidate& fusion, int depth) {
    const int rows = unrolled_rows(fusion, depth);
    return within_read_budget(fusion, depth, rows) &&
           fusion.code_weight(depth) * rows <= unrolled_weight_budget;
}

bool is_profitable(const FusionCandidate& fusion, int depth) {
    // Halos eat a small gain, and a larger one in 3-D.
    const double min_gain = fusion.is_volume() ? 1.4 : 1.15;
    if (fusion.size.has_varying_indices || !compiles_quickly(fusion, depth) ||
        fusion.code_work(depth) > work_budget || is_bound_by_arithmetic(fusion) ||
        expected_gain(fusion, depth) < min_gain || !has_modest_taps(fusion, depth)) {
        return false;
    }
    if (!has_large_grid(fusion) &&
        (depth > shallow_depth || fusion.code_weight(depth) > light_weight_budget)) {
        return false;
    }
    if (fusion.is_volume()) return drawback_in_volume(fusion, depth).empty();
    // Past a quarter of a strip, more halo costs more than the depth saves.
    return fits_registers(fusion, depth) &&
           (is_short_of_work(fusion) ||
            4 * fusion.strip_lanes(depth) >= int64_t{3} * fusion.form.lanes);
}

bool is_deep_enough(const FusionCandidate& fusion, int depth) {
    int64_t bytes = fused_bytes(fusion, depth);
    for (const FusedStore& store : fusion.outputs(depth).stores) {
        if (store.is_intermediate)
            bytes -= fusion.form.pipeline.values[store.value].field.cell_bytes();
    }
    return (fusion.size.work() + tokens_per_run) * depth >= balancing_work_per_byte * bytes;
}

std::string drawback_of(const FusionCandidate& fusion) {
    const int depth = fusion.min_depth();
    for (const BoundPass* pass : fusion.parts) {
        if (const std::optional<Origin>& origin = pass->code.varying_index) {
            return format_text("an offset or index at {}:{} may be known only as it runs",
                               origin->file, origin->line);
        }
    }
    if (fusion.size.has_varying_indices)
        return "it computes offsets or indices, and has a loop that is not of the form for (int i "
               "= 0; i < 9; ++i)";
    if (!within_read_budget(fusion, depth, 1)) return "it has too many reads to compile fused";
    if (!compiles_quickly(fusion, depth) || fusion.code_work(depth) > work_budget ||
        is_bound_by_arithmetic(fusion))
        return "its code is too long to gain from it";
    std::string reason = fusion.is_volume() ? drawback_in_volume(fusion, depth)
                         : !fits_registers(fusion, depth)
                             ? "the rows that it keeps would not fit in registers"
                             : "";
    if (!has_modest_taps(fusion, depth))
        reason = "the copies for its recordings would be too large";
    if (reason.empty()) reason = "at this size it is not expected to be faster";
    return reason + "; runnel tune tries it";
}

bool is_short_of_work(const FusionCandidate& fusion) {
    return !fusion.is_volume() && !fusion.inputs.device.software && !has_large_grid(fusion);
}

double seconds_per_round(const FusionCandidate& fusion, int depth) {
    const int64_t band = fusion.band_rows(depth, fusion.rows());
    const int64_t threads =
        fusion.members() * fusion.strips(depth) * ceil_div(fusion.rows(), band) * fusion.form.lanes;
    const int64_t tokens =
        (band + 2 * fusion.row_halo(depth)) *
        (fusion.code_weight(depth) + depth * std::ssize(fusion.order) * tokens_per_stage);
    return seconds_of_launch(fusion.inputs.device, static_cast<double>(threads),
                             static_cast<double>(tokens),
                             static_cast<double>(fusion.all_cells() * fused_bytes(fusion, depth))) /
           depth;
}

bool splits_edges(const FusionCandidate& fusion, int depth) {
    return fusion.inputs.tuning.splits_edges.value_or(
        fusion.has_edges && fusion.form.own_lines == 1 && !fusion.inputs.device.software &&
        fusion.size.weight <= max_split_weight && fusion.code_weight(depth) <= light_weight_budget);
}

int max_unrolled_rows(const FusionCandidate& fusion, int depth) {
    // Loops and macros hide how many reads there are.
    if (fusion.is_guarded || fusion.is_line()) return 1;
    // After this many rows, the kept ones are back in the registers where they began.
    const int cycle = std::ranges::max(fusion.form.pipeline.values, {}, &PipelineValue::ages).ages;
    const bool is_small = cycle * fusion.code_weight(depth) <= unrolled_weight_budget;
    return is_small && within_read_budget(fusion, depth, cycle) ? cycle : 1;
}

int unrolled_rows(const FusionCandidate& fusion, int depth) {
    if (fusion.inputs.tuning.unroll) return std::max(1, *fusion.inputs.tuning.unroll);
    // Rows that are loaded ahead take registers.
    const bool gains = fusion.inputs.device.hardware.registers >= min_registers_to_unroll &&
                       !fusion.inputs.device.software && !fusion.is_volume() &&
                       has_large_grid(fusion);
    const int rows = max_unrolled_rows(fusion, depth);
    return gains && rows * fusion.code_work(depth) <= unrolled_work_budget ? rows : 1;
}

}  // namespace runnel
