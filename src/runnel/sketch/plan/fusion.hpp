#pragma once

#include "runnel/sketch/plan/pass_plan.hpp"

namespace runnel {

/// One run of a pass that only watches the fused ones, such as a line of receivers. It runs after
/// the kernel, on the fields as they were when its turn would have come.
struct Recording {
    /// Where such a field's values are. If it is not listed, they are the kernel's results.
    struct Sight {
        FieldLayout field;
        /// An index into the kernel's taps; empty for the values from before the kernel.
        std::optional<size_t> tap;
    };

    /// An index into the phase's passes.
    size_t pass = 0;
    std::vector<Sight> sights;
};

struct FusedKernel {
    KernelPlan plan;
    /// In the order in which they run.
    std::vector<Recording> recordings;
};

/// Passes that follow each other, as indices into the phase's passes. Going once through them all
/// is a round.
struct Round {
    std::vector<size_t> runs;
    /// The passes among them that the kernel runs, each once. The others are recordings.
    std::vector<size_t> parts;
};

/// A round's passes as kernels that make one or more rounds per trip to memory.
struct FusedGroup {
    Round round;
    BoundPass bound;
    /// The deepest first.
    std::vector<FusedKernel> kernels;
    /// A run with fewer steps does not wait for these kernels to compile.
    int64_t min_steps = 0;
    FusionOutline outline;

    int depth() const { return kernels.front().plan.depth(); }
    /// The kernel to launch next while so many rounds remain; null to run the passes one by one.
    const FusedKernel* kernel_for(int64_t rounds) const;
};

struct FusionChoice {
    std::optional<FusedGroup> group;
    /// Why there is no group.
    std::string reason;
    std::vector<Knob> knobs;
};

/// What keeps this pass out of every fused kernel; empty if nothing does.
std::string obstacle_to_fusing(const PlanInputs& inputs, const PassPlan& plan);

/// Decides how many rounds to make per trip to memory, when `max_rounds` can follow each other.
FusionChoice plan_fusion(const PlanInputs& inputs, const std::vector<PassPlan>& passes,
                         const Round& round, int64_t max_rounds);

}  // namespace runnel
