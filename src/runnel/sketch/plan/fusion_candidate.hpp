#pragma once

#include "runnel/sketch/plan/fused_outputs.hpp"

namespace runnel {

struct StripShape {
    int slots = 4;
    /// In 3-D: the lines of one thread, and whether the strip takes all the shared memory of a
    /// group.
    int own_lines = 1;
    bool is_large = false;
    /// In 2-D: exchange cells through shared memory, which allows more lanes than a narrow
    /// subgroup.
    bool avoids_shuffles = false;
};

/// One round as a fused kernel with one kind of strip: the shape of its strips at each depth,
/// and whether a device can run it. fusion_gains.hpp says whether it should.
class FusionCandidate {
public:
    /// The arguments must outlive the candidate.
    FusionCandidate(const PlanInputs& plan_inputs, const std::vector<PassPlan>& phase_passes,
                    const Round& fused_round, StripShape shape);

    /// The members of an ensemble that a launch takes, and this rank's cells of them all.
    int64_t members() const { return inputs.variation.members; }
    int64_t all_cells() const {
        return members() * std::max<int64_t>(1, parts.front()->own_cells());
    }
    bool is_volume() const { return grid.rank == 3; }
    /// Strips take a grid of one axis as a single row, in one launch.
    bool is_line() const { return grid.rank == 1; }
    int64_t rows() const {
        return is_line() ? 1 : std::max<int64_t>(1, parts.front()->partition.own.count);
    }
    /// One stage is fused only with its own later runs.
    int min_depth() const { return order.size() > 1 ? 1 : 2; }
    int cells_of_thread() const { return form.slots * form.own_lines; }
    /// The tokens of user code in all rounds and slots, and those of them that compiling leaves.
    int64_t code_weight(int depth) const {
        return int64_t{size.weight} * depth * cells_of_thread();
    }
    int64_t code_work(int depth) const { return int64_t{size.work()} * depth * cells_of_thread(); }
    FusedOutputs outputs(int depth) const;

    int64_t row_halo(int depth) const;
    int lines(int depth) const;
    /// The lanes, and the lines, that a strip has left inside its halo.
    int64_t strip_lanes(int depth) const;
    int64_t strip_lines(int depth) const;
    /// The strips side by side in one band.
    int64_t strips(int depth) const;
    int strips_per_group(int depth) const;
    int64_t band_rows(int depth, int64_t slab_rows) const;
    /// The same for a slab's two edges. They take as long as one band does, so they get as many
    /// bands as can run at once.
    int64_t edge_band_rows(int depth, int64_t slab_rows) const;
    /// The shared memory that sketch/passes/fused_values.glsl declares.
    int64_t shared_bytes(int depth) const { return lines(depth) * shared_line_bytes(depth); }
    /// The most of it that a 3-D strip should take.
    int64_t shared_budget() const;

    /// What rules this depth out; empty if nothing does.
    std::string broken_limit(int depth) const;

    const PlanInputs& inputs;
    const std::vector<PassPlan>& passes;
    const Round& round;
    const Grid& grid;
    std::vector<const BoundPass*> parts;
    /// Each stage's index into `parts`.
    std::vector<size_t> order;
    /// The members that do not depend on the depth.
    FusedForm form;
    /// The fields that the kernel reads from memory.
    FieldLayouts loaded;
    /// The code of one round.
    CodeSize size;
    bool is_guarded = false;
    /// Some field does not wrap along x or along the rows.
    bool has_edges = false;

private:
    void survey_code();
    void choose_strips();
    bool fits_one_launch(int depth, const FieldLayouts& stored) const;
    int halo(int depth, int axis, int side) const;
    int64_t shared_line_bytes(int depth) const;
    int64_t usual_band_rows(int depth, int64_t slab_rows) const;
    /// The rows of a band whose loops stay within a driver's cap.
    int64_t uncapped_rows(int depth) const;

    StripShape shape_;
    /// The code has loops, and the driver caps their passes.
    bool is_capped_ = false;
};

}  // namespace runnel
