#pragma once

#include "runnel/sketch/model/clock.hpp"
#include "runnel/sketch/plan/kernel_plan.hpp"

namespace runnel {

enum class PassForm { cells, fused, tiled, cell_list, raw, op };

/// The name in reports, such as "cell list".
std::string name_of(PassForm form);

/// How a pairs or neighbors pass sums pair() into a hidden field, which update() then reads.
struct PairSumsPlan {
    FieldLayout total;
    KernelPlan kernel;
    /// How many of an element's partners one run of the kernel adds to its total.
    int64_t chunk = 0;
};

/// What one run of a pass does, in the order of the members from `sums` to `broadcast`.
struct PassPlan {
    /// Null for the brush.
    const PassSpec* spec = nullptr;
    BoundPass bound;
    PassForm form = PassForm::cells;
    /// `fragment` or `compute`: the kind of shader that runs.
    Backend backend = Backend::compute;
    /// How the pass counts its runs, at the start of step 0.
    Clock clock;
    /// The pass would change only frozen fields, so it is compiled but not run.
    bool idle = false;
    /// The pass runs for one member of an ensemble at a time.
    bool takes_members_in_turn = false;

    std::optional<PairSumsPlan> sums;
    /// The fields whose drafts start as a copy, because the kernels change only some cells.
    FieldLayouts copied;
    /// The fields whose drafts are another field's old values, each with that field. The two then
    /// share memory until one of them is written.
    std::vector<std::pair<FieldLayout, FieldLayout>> shared;
    /// The kernels of one run. An op pass has none, since the op chooses its own.
    std::vector<KernelPlan> kernels;
    /// The fields whose drafts then become their values.
    FieldLayouts swapped;
    /// The whole fields among them that ranks might have computed differently, which then take the
    /// values of rank 0.
    FieldLayouts broadcast;

    /// For a fused pass, the index of its group in the phase.
    std::optional<size_t> group;
    /// The most runs that one trip to memory makes.
    int depth = 1;
    /// For a pass that is not fused, the reason.
    std::string unfused_because;
    /// The other settings that are worth timing.
    std::vector<Knob> knobs;
};

/// The kernels that run update() on every cell, with room to bind the pass's ledgers.
std::vector<KernelPlan> plan_update_kernels(const PlanInputs& inputs, const BoundPass& pass,
                                            const FieldLayouts& read, const FieldLayouts& outputs);

/// Plans the pass on its own; grouping.hpp fuses it afterwards.
PassPlan plan_pass(const PlanInputs& inputs, const PassSpec& spec, uint32_t stream);
/// The sketch's `[brush]`, which it must have.
PassPlan plan_brush(const PlanInputs& inputs);

}  // namespace runnel
