#include "runnel/sketch/plan/fusion.hpp"

#include <algorithm>

namespace runnel {
namespace {

/// A lane's margin comes from its direct neighbor, which has four cells.
constexpr int max_fused_radius = 4;
/// With a larger radius, a 3-D kernel can take minutes to compile.
constexpr int max_volume_radius = 1;

/// Registers for the rows that the levels keep. A thread has 255, and spilling costs more than a
/// deeper pipeline saves.
constexpr int register_budget = 150;
/// In 3-D, several groups must share a multiprocessor to hide each other's barriers.
constexpr int volume_register_budget = 80;
constexpr int64_t volume_shared_budget = 24576;
/// A smaller 3-D grid does not repay compiling the kernel.
constexpr int64_t min_volume_cells = int64_t{1} << 18;
/// Tokens of user code in all levels. Heavier code is bound by arithmetic, not by memory.
constexpr int weight_budget = 1600;
/// Tokens of user code in all levels and unrolled rows. This bounds the time that compiling takes.
constexpr int unrolled_weight_budget = 6000;
/// Reads of a cell in all copies of the user's code. From about 360, NVIDIA's compiler stops
/// inlining, which is 100 times slower; forced to go on, it takes up to minutes.
constexpr int read_budget = 300;
/// The read budget where the levels are a loop. At twice this, a program has too many instructions.
constexpr int rolled_read_budget = 450;
/// Unrolling gains more than depth does, down to this depth.
constexpr int min_unrolled_depth = 6;
/// A deep, unrolled kernel takes many seconds to compile, which a smaller grid does not repay.
constexpr int64_t large_grid_cells = int64_t{1} << 22;
/// The depth on a smaller grid, and for the runs that a deeper kernel leaves over.
constexpr int shallow_depth = 4;
/// The strips, or in 3-D the groups, that keep a device busy.
constexpr int64_t wanted_gpu_strips = 4096;
constexpr int64_t wanted_gpu_groups = 1024;
constexpr int64_t wanted_software_strips = 16;
constexpr int64_t max_band_rows = 256;
constexpr int default_strips = 4;
constexpr int default_lines = 32;
constexpr std::array depths{16, 12, 8, 6, 4, 3, 2};

/// Weighs the depths at which one stencil could be fused on one device.
class Fusion {
public:
    Fusion(const PlanInputs& inputs, const BoundPass& pass, int64_t consecutive_runs)
        : inputs_(inputs),
          device_(inputs.device),
          tuning_(inputs.tuning),
          pass_(pass),
          code_(pass.code),
          grid_(pass.grid),
          consecutive_runs_(consecutive_runs),
          is_volume_(pass.grid.rank == 3) {
        bool wraps_x = false;
        for (const FieldLayout& field : pass.nearby) {
            // A vec3 is padded in shared memory.
            words_per_cell_ += field.type.words() == 3 ? 4 : field.type.words();
            has_edges_ |= !field.wraps(0) || !field.wraps(grid_.rank - 1);
            wraps_x |= field.wraps(0);
        }
        form_.margin = std::max(pass.radius, 1);
        form_.shuffles = device_.features.shuffles_in_warps;
        form_.lanes = is_volume_ ? 8 : form_.shuffles ? 32 : 64;
        if (is_volume_) {
            form_.lines = std::clamp(tuning_.lines.value_or(default_lines) / 4 * 4, 4, 128);
        } else if (form_.shuffles) {
            form_.strips_per_group = std::clamp(tuning_.strips.value_or(default_strips), 1, 32);
        }
        form_.splits_edges = tuning_.splits_edges.value_or(has_edges_ && !device_.software);
        // The pragma that unrolls the levels again would unroll the user's loops too.
        form_.rolls_levels = form_.shuffles && !code_.has_loops;
        form_.guarded = code_.has_loops || code_.has_computed_indices ||
                        code_.largest_literal_offset > pass.radius;
        form_.star = !code_.reads_diagonals && !form_.guarded;
        form_.fixed_slots = grid_.size[0] % 4 == 0 || (!form_.guarded && !wraps_x);
    }

    /// What rules out fusing at any depth; empty if nothing does.
    std::string obstacle() const {
        const int widest = is_volume_ ? max_volume_radius : max_fused_radius;
        if (inputs_.backend != Backend::automatic) return "only the auto back end fuses";
        if (inputs_.debug) return "debugging checks each run on its own";
        if (grid_.rank < 2) return "its grid has one axis";
        if (pass_.radius > widest) return format_text("its radius is above {}", widest);
        if (!pass_.scattered.empty()) return "it scatters";
        if (!pass_.scope.metrics.empty()) return "it reads a metric";
        if (pass_.uses_arrays()) return "its cells are arrays";
        if (pass_.packed) return "the fields are packed in textures";
        if (std::ssize(pass_.written) > free_storage_blocks(device_.limits, pass_.read().size()))
            return "one kernel cannot bind all its fields";
        if (consecutive_runs_ < 2)
            return "it needs a repeat of 2 or more, or to be the only step pass";
        if (grid_.cells() == 0 || grid_.size[0] < form_.margin || grid_.rows() < halo(2))
            return "its grid is smaller than the halo of two runs";
        if (!fits_device_limits(2)) return "two runs pass the device's shared memory or block size";
        return "";
    }

    /// The depth to use, or 1 to stay unfused.
    int choose_depth() const {
        if (tuning_.depth) {
            int depth = *tuning_.depth;
            while (depth >= 2 && !fits_device_limits(depth)) --depth;
            return std::max(depth, 1);
        }
        // One shader run would spend the driver's budget of loop passes on a whole band of cells.
        if (pass_.may_lose_loops) return 1;
        // Strict mode fuses even where that is slower, so that small tests reach this kernel. It
        // spares a GPU's compiler long code, on which NVIDIA's can take many minutes.
        const bool compiles_quickly = device_.software || within_code_budgets(2);
        int deepest = device_.strict && compiles_quickly ? 2 : 1;
        for (const int depth : depths) {
            if (!fits_device_limits(depth) || !is_profitable(depth)) continue;
            if (depth >= min_unrolled_depth && unroll(depth) > 1) return depth;
            deepest = std::max(deepest, depth);
        }
        return deepest;
    }

    /// Why `choose_depth` gave 1.
    std::string drawback() const {
        if (tuning_.depth) return "tuning turned fusing off";
        if (pass_.may_lose_loops) return "this driver would cut its loops short";
        if (!within_inline_budget(2)) return "it has too many reads to compile fused";
        if (!within_code_budgets(2)) return "its code is too long to gain from it";
        return is_volume_ ? "it is not expected to be faster, but runnel tune tries it"
                          : "two runs would not fit in registers, but runnel tune tries it";
    }

    KernelPlan kernel(int depth) const {
        FusedForm form = form_;
        form.depth = depth;
        form.unroll = unroll(depth);
        KernelPlan kernel{form, pass_.read(), pass_.written, halo(depth)};
        plan_slabs(device_, pass_, kernel, 1);
        const int64_t strips = ceil_div(grid_.size[0], strip_cells(depth)) *
                               (is_volume_ ? ceil_div(grid_.size[1], strip_lines(depth)) : 1);
        for (KernelLaunch& launch : kernel.launches) {
            const int64_t rows = band_rows(launch.count * strips, kernel.halo);
            launch.uniforms["rn_band_rows"] = rows;
            launch.groups = ceil_div(strips * ceil_div(launch.count, rows), form.strips_per_group);
        }
        return kernel;
    }

    /// Other depths, and other shapes of the strips at the chosen `depth`.
    std::vector<Knob> knobs(int depth) const {
        if (pass_.may_lose_loops) return {};
        // Past these bounds, a kernel could take minutes to compile.
        std::vector<int> compilable{1};
        for (const int other : depths) {
            const int rows = other * unroll(other);
            if (fits_device_limits(other) && within_inline_budget(rows) &&
                rows * code_.weight <= unrolled_weight_budget) {
                compilable.push_back(other);
            }
        }
        std::vector<Knob> knobs{knob_except("depth", compilable, depth)};
        if (depth == 1) return knobs;
        knobs.push_back(knob_except("unroll", {1, max_unroll(depth)}, unroll(depth)));
        std::vector<int> bands{16, 32, 64, 128, 256, 512};
        std::erase_if(bands, [&](int rows) { return rows > grid_.rows(); });
        knobs.push_back(knob_except("band_rows", bands, tuning_.band_rows.value_or(0)));
        if (is_volume_) {
            knobs.push_back(knob_except("lines", {24, 32, 48, 64}, form_.lines));
        } else if (form_.shuffles) {
            knobs.push_back(knob_except("strips", {1, 2, 4, 8}, form_.strips_per_group));
        }
        return knobs;
    }

private:
    int64_t halo(int depth) const { return int64_t{depth} * form_.margin; }
    /// The columns, and in 3-D the lines, that a strip has left inside its halo.
    int64_t strip_cells(int depth) const {
        return 4 * (form_.lanes - 2 * ceil_div(halo(depth), 4));
    }
    int64_t strip_lines(int depth) const { return is_volume_ ? form_.lines - 2 * halo(depth) : 1; }

    /// The shared memory that sketch/passes/fused_exchange.glsl declares.
    int64_t shared_bytes(int depth) const {
        const int64_t line_bytes = int64_t{4} * words_per_cell_ * form_.lanes;
        if (is_volume_) return line_bytes * 4 * form_.lines * (form_.star ? depth : 2 + depth % 2);
        return form_.shuffles ? 0 : line_bytes * 2 * halo(depth);
    }

    bool fits_device_limits(int depth) const {
        return depth <= consecutive_runs_ && halo(depth) <= grid_.rows() &&
               strip_cells(depth) >= form_.lanes && 4 * strip_lines(depth) >= form_.lines &&
               shared_bytes(depth) <= device_.limits.shared_bytes &&
               windows_hold(pass_.read(), halo(depth));
    }

    /// `rows` counts the rows that the code is spelled out for, over all levels.
    bool within_inline_budget(int rows) const {
        // Starting a cell reads each field twice, and edge rules make a read twice as long.
        const int64_t reads = code_.nearby_reads + 2 * std::ssize(pass_.nearby);
        const int copies = (has_edges_ ? 2 : 1) * (form_.splits_edges ? 2 : 1);
        return device_.software ||
               rows * reads * copies <= (form_.rolls_levels ? rolled_read_budget : read_budget);
    }

    bool within_code_budgets(int depth) const {
        return depth * code_.weight <= weight_budget && within_inline_budget(depth);
    }

    bool is_profitable(int depth) const {
        if (!within_code_budgets(depth)) return false;
        const int margin = form_.margin;
        if (!is_volume_) {
            const int kept_cells = 2 * margin * (4 + 2 * margin);
            return depth * kept_cells * words_per_cell_ <= register_budget &&
                   (grid_.cells() >= large_grid_cells || depth <= shallow_depth);
        }
        // 3-D has been measured only where lanes shuffle, and is elsewhere left to `runnel tune`.
        const int kept_cells = 2 * (form_.star ? 4 : 6 * (2 * margin + 1));
        return form_.shuffles && !form_.guarded && depth <= 3 &&
               grid_.cells() >= min_volume_cells &&
               std::min(grid_.size[0], grid_.size[1]) >= default_lines &&
               depth * kept_cells * words_per_cell_ <= volume_register_budget &&
               shared_bytes(depth) <= volume_shared_budget;
    }

    int max_unroll(int depth) const {
        // Loops and macros hide how many reads there are.
        if (code_.has_loops || code_.has_computed_indices) return 1;
        // After this many rows, the kept ones are back in the registers where they began.
        const int cycle = 2 * form_.margin + 1;
        const bool small = cycle * depth * code_.weight <= unrolled_weight_budget;
        return small && within_inline_budget(cycle * depth) ? cycle : 1;
    }

    int unroll(int depth) const {
        if (tuning_.unroll) return std::max(1, *tuning_.unroll);
        return device_.software || is_volume_ || grid_.cells() < large_grid_cells
                   ? 1
                   : max_unroll(depth);
    }

    /// Tall bands waste less on halos, and short ones fill the device. `strip_rows` is the slab's
    /// rows times the strips across it.
    int64_t band_rows(int64_t strip_rows, int64_t halo) const {
        if (tuning_.band_rows) return std::max(1, *tuning_.band_rows);
        if (is_volume_) return std::clamp<int64_t>(strip_rows / wanted_gpu_groups, 8, 64);
        const int64_t wanted = device_.software ? wanted_software_strips : wanted_gpu_strips;
        return std::clamp(strip_rows / wanted, std::min(halo, max_band_rows), max_band_rows);
    }

    const PlanInputs& inputs_;
    const gl::Capabilities& device_;
    const SketchTuning& tuning_;
    const BoundPass& pass_;
    const UserCode& code_;
    const Grid& grid_;
    int64_t consecutive_runs_;
    bool is_volume_;
    /// Some field does not wrap along x or along the rows.
    bool has_edges_ = false;
    int words_per_cell_ = 0;
    /// The members that do not depend on the depth.
    FusedForm form_;
};

}  // namespace

void plan_fusion(const PlanInputs& inputs, int64_t consecutive_runs, PassPlan& plan) {
    const Fusion fusion(inputs, plan.bound, consecutive_runs);
    plan.unfused_because = fusion.obstacle();
    if (!plan.unfused_because.empty()) return;
    const int depth = fusion.choose_depth();
    plan.knobs = fusion.knobs(depth);
    if (depth == 1) {
        plan.unfused_because = fusion.drawback();
        return;
    }
    plan.form = PassForm::fused;
    plan.fused = {fusion.kernel(depth)};
    if (depth > shallow_depth) plan.fused.push_back(fusion.kernel(shallow_depth));
    if (depth > 2 && inputs.device.strict) plan.fused.push_back(fusion.kernel(2));
}

}  // namespace runnel
