#pragma once

#include "runnel/sketch/passes/planned_kernel.hpp"
#include "runnel/sketch/plan/fusion.hpp"

namespace runnel {

/// Carries out the kernels of a FusedGroup. The state and the group must outlive it.
class FusedPasses {
public:
    /// Makes one run of the pass with this index in the phase.
    using RunPass = std::function<void(size_t pass)>;

    FusedPasses(State& state, const FusedGroup& group) : state_(state), group_(group) {}

    /// Makes the kernel's rounds, and then their recordings. `clocks` are those of the group's
    /// parts. Intermediate fields are brought up to date only if the launch `is_last`.
    void run(const FusedKernel& kernel, std::span<const Clock> clocks, bool is_last,
             const RunPass& record);
    void warm(const FusedKernel& kernel);

private:
    /// A fused kernel is compiled when first needed, since a deep one takes seconds.
    const PlannedKernel& compiled(const FusedKernel& kernel);
    Arguments arguments(std::span<const Clock> clocks, bool is_last) const;
    std::vector<FieldCopy> new_taps(const FusedKernel& kernel) const;

    State& state_;
    const FusedGroup& group_;
    /// By depth.
    std::map<int, PlannedKernel> kernels_;
};

}  // namespace runnel
