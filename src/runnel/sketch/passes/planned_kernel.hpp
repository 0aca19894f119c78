#pragma once

#include "runnel/sketch/plan/pass_plan.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// One kernel of a plan, compiled and bound to the state's fields.
class PlannedKernel {
public:
    /// The arguments must outlive the kernel. `total` is the hidden field of a sum over pairs.
    PlannedKernel(State& state, const BoundPass& pass, const KernelPlan& plan,
                  Field* total = nullptr);

    /// Makes the plan's launches, which write the outputs' drafts. `arguments` has the scope's.
    void run(const Clock& clock, Arguments arguments) const;
    /// Launches the kernel on no cells, since drivers finish compiling at the first launch.
    void warm(Arguments arguments) const;

private:
    Field& field(const FieldLayout& layout) const;
    /// Adds what all the launches of one run share.
    void add_arguments(const Clock& clock, Arguments& arguments) const;
    /// Launches write windows of the outputs, each of which has only its own slab.
    bool writes_slabs() const;
    void draw(const KernelLaunch& launch, const Arguments& arguments) const;
    void dispatch(const KernelLaunch& launch, Arguments arguments) const;
    void dispatch_raw(const Arguments& shared) const;

    State& state_;
    const BoundPass& pass_;
    const KernelPlan& plan_;
    Field* total_;
    Kernel kernel_;
    Arguments fault_arguments_;
};

/// The part of a pass's run that sets every cell: it fills drafts, runs kernels, and swaps.
class CellUpdate {
public:
    CellUpdate(State& state, const PassPlan& plan, Field* total = nullptr);

    void run(const Clock& clock, const Arguments& arguments) const;
    void warm(const Arguments& arguments) const;

private:
    State& state_;
    const PassPlan& plan_;
    std::vector<PlannedKernel> kernels_;
};

/// The present values of the scope's uniforms. This measures the metrics among them.
Arguments scope_arguments(const State& state, const Scope& scope);

}  // namespace runnel
