#pragma once

#include <variant>

#include "runnel/compute/launch_budget.hpp"
#include "runnel/sketch/binding/pipeline.hpp"
#include "runnel/sketch/plan/halo_plan.hpp"

// One generated kernel and its launches. Each form stands for a template in shaders/sketch/passes.

namespace runnel {

/// cells.comp or cells.frag: calls one function on every cell.
struct CellsForm {
    std::string function;
    int threads = 0;
    /// The cells of a thread: two if they share the words of a half field.
    int slots = 1;
    /// slab.frag: a fragment for each cell of a launch; see `Split::draws`.
    bool is_drawn = false;
};

/// wide.comp: one run of a wide 2-D stencil, which reads from tiles in shared memory.
struct WideForm {
    /// A group's threads along x and along y.
    static constexpr int lanes = 32;
    int lines = 0;
    /// The fields that have a tile. The code reads only its own cell of the others.
    NameSet tiled;

    int64_t tile_cells(int64_t radius) const { return (lanes + 2 * radius) * (lines + 2 * radius); }
};

/// vectors.comp: one run of a map or stencil, with a vector of `slots` cells a thread.
struct VectorsForm {
    int slots = 4;
    /// A group's threads along x and along y.
    int lanes = 0;
    int lines = 0;
    /// The rows that a thread marches down.
    int band_rows = 1;
    /// By field, the offsets of the vectors that a thread reads. Their x counts vectors.
    std::map<std::string, std::set<std::array<int, 3>>> reads;
};

/// The rows of one value in one round, which a fused kernel writes to memory.
struct FusedStore {
    /// The name of an output or a tap.
    std::string target;
    size_t value = 0;
    int round = 0;
    /// The next round overwrites the field unread, so only a run's last launch stores it.
    bool is_intermediate = false;
};

/// fused.comp: makes `depth` rounds of a pipeline per trip to memory. docs/architecture.md draws a
/// strip.
struct FusedForm {
    int depth = 0;
    Pipeline pipeline;
    std::vector<FusedStore> stores;
    /// The threads across a strip, and the cells of each.
    int lanes = 0;
    int slots = 4;
    /// The lines of lanes in a strip; 1 unless the grid has three axes.
    int lines = 1;
    /// The neighbouring lines in which one thread has its slots.
    int own_lines = 1;
    int strips_per_group = 1;
    /// The rows that the loop over a band is unrolled for.
    int unroll = 1;
    /// Lanes exchange margins by subgroup shuffles, and not through shared memory.
    bool shuffles = false;
    /// A line of lanes is a whole subgroup, so the compiler knows that it branches as one.
    bool fills_subgroup = false;
    /// Strips that touch no edge get their own copy of the code, without edge rules.
    bool splits_edges = false;
    /// Across and along the lines: no field wraps, so the outer strips need no halo past the edge.
    std::array<bool, 2> ends_at_edges{};
    /// The rounds are a loop that the compiler unrolls, and are not spelled out.
    bool rolls_rounds = false;
    /// Each column always lies in the same one of a lane's slots, or nothing depends on that.
    bool fixed_slots = false;
    /// The kernel binds the record of device errors, which also has the table of numbers.
    bool may_fault = false;

    /// Whether threads pass the value to each other through shared memory.
    bool posts(const PipelineValue& value) const {
        return value.exchange_age && (!shuffles || value.reach[axis_lines] != std::array{0, 0});
    }
};

/// Invalid halo cells must not run this pass's code, whose loops or indices they could derail.
inline bool needs_guard(const BoundPass& pass) {
    return pass.code.has_loops || pass.code.has_computed_indices || may_stray(pass);
}

/// The slots that a thread can have for this setting.
inline int slots_within(int wanted) {
    return wanted >= 4 ? 4 : wanted >= 2 ? 2 : 1;
}

/// pairs_tiled.comp: sums pair() over tiles of elements in shared memory.
struct PairTilesForm {
    int threads = 0;
    /// The elements that each thread sums for.
    int held = 1;
    int unroll = 1;
    /// The threads that share the sum of one element.
    int teams = 1;

    int team_width() const { return threads / teams; }
};

/// neighbor_sums.comp: sums pair() over the bins around each particle.
struct NeighborSumsForm {
    static constexpr int threads = 128;
};

/// raw.comp or raw.frag: runs the user's own `main`.
struct RawForm {
    /// For a Shadertoy pass, each channel's texture. It is 0 by 0 where nothing is bound.
    std::array<TextureExtent, 4> channels{};
    bool is_image = false;
    bool is_cube = false;
};

/// reduce.comp: reduces a metric's expression to one partial result for each group.
struct ReduceForm {
    /// The group size that compute/block.glsl assumes.
    static constexpr int threads = 256;
    static constexpr int cells_per_thread = 64;
    Reduction reduction = Reduction::sum;

    /// Groups take blocks of rows that depend on the grid alone, so a sum has the same bits however
    /// launches and ranks cut it. A block is one group's work, unless it is a single long row.
    static int64_t block_rows(const Grid& grid);
    static int64_t groups_per_block(const Grid& grid);
};

/// One dispatch over a slab of the grid's rows, or one draw of some rows of a frame.
struct KernelLaunch : IndexRange {
    /// For rows at an edge: where the seam has the first row of their halo.
    std::optional<int64_t> seam_row;
    int64_t groups = 0;
    /// The uniforms that only this form has.
    std::map<std::string, int64_t> uniforms;
};

struct KernelPlan {
    std::variant<CellsForm, VectorsForm, WideForm, FusedForm, PairTilesForm, NeighborSumsForm,
                 RawForm, ReduceForm>
        form;
    FieldLayouts inputs;
    FieldLayouts outputs;
    /// The rows that a launch reads beyond its own, on each side.
    int64_t halo = 0;
    /// The width and height of the frame, for a fragment shader; empty for a compute shader.
    std::optional<std::array<int, 2>> frame;
    /// An earlier kernel runs the same code on the same cells, and prints for both.
    bool muted = false;
    /// The cost of one of the rows that launches count.
    Cost row_cost;
    /// In the order of their rows.
    std::vector<KernelLaunch> launches;
    /// The outputs that need no spare copy, each with the field whose old values it writes over.
    std::map<std::string, FieldLayout> overwrites;
    /// The outputs that move by their slack, over the rows that earlier launches have done with.
    NameSet streamed;
    /// Further outputs, for the recordings between a fused kernel's stages.
    FieldLayouts taps;
    HaloPlan seams;

    /// The rounds that the kernel makes.
    int depth() const;
    /// The cells side by side that one thread works on.
    int slots() const;
    /// The outputs and the taps.
    FieldLayouts stored() const;
    /// Each launch binds only its own slab of the outputs.
    bool writes_slabs() const;
    /// Each launch is a draw with a fragment for each of its cells.
    bool draws_slabs() const;
    /// The output is a render target, and not a storage buffer.
    bool draws_into(const FieldLayout& output) const;
};

/// The threads in a group of a kernel that makes one run.
int cell_threads(const PlanInputs& inputs);

/// The cost of running the kernel's code on one cell, and the cells that one launch may then take.
Cost cost_per_cell(const BoundPass& pass, const KernelPlan& kernel);
int64_t max_cells_per_launch(const gl::Capabilities& device, const Cost& cell);

/// The storage buffers that a kernel may still bind beside so many inputs.
int64_t free_storage_blocks(const gl::Limits& limits, size_t inputs);
/// Whether a window of each of the fields has room for a slab with this halo.
bool windows_hold(const FieldLayouts& fields, int64_t halo);

/// Cuts this rank's rows into launches that fit the budget and the fields' windows. Each launch
/// gets a group for every `cells_per_group` cells, and starts at a multiple of `block_rows`.
void plan_slabs(const gl::Capabilities& device, const BoundPass& pass, KernelPlan& kernel,
                int64_t cells_per_group, int64_t block_rows = 1);
/// The same for a kernel of the CellsForm, whose launches it replaces.
void plan_cell_slabs(const gl::Capabilities& device, const BoundPass& pass, KernelPlan& kernel);
/// Cuts the kernel's frame into draws that fit the launch budget.
void plan_draws(const gl::Capabilities& device, const BoundPass& pass, KernelPlan& kernel,
                int cells_per_fragment);

/// The kernels that call a GLSL `function` once on every cell. There are several if one cannot bind
/// all the outputs.
std::vector<KernelPlan> plan_cell_kernels(const PlanInputs& inputs, const BoundPass& pass,
                                          const std::string& function, const FieldLayouts& read,
                                          const FieldLayouts& outputs);

}  // namespace runnel
