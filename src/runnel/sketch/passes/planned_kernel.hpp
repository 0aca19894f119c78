#pragma once

#include <span>

#include "runnel/sketch/passes/joined_scatter.hpp"
#include "runnel/sketch/passes/population_update.hpp"
#include "runnel/sketch/passes/remote_cells.hpp"
#include "runnel/sketch/plan/pass_plan.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

class KernelChecks;

/// One kernel of a plan, compiled and bound to the state's fields.
class PlannedKernel {
public:
    /// The arguments must outlive the kernel. `total` is the hidden field of a sum over pairs.
    PlannedKernel(State& state, const BoundPass& pass, const KernelPlan& plan,
                  Field* total = nullptr);

    /// Makes the plan's launches, which write the outputs' drafts and a fused kernel's `taps`.
    /// `arguments` has the scope's.
    void run(const Clock& clock, const Arguments& arguments,
             std::span<const FieldCopy> taps = {}) const;
    /// Launches the kernel on no cells, since drivers finish compiling at the first launch.
    void warm(const Arguments& arguments, std::span<const FieldCopy> taps = {}) const;
    /// Null unless the sketch is being debugged.
    KernelChecks* checks() const { return checks_.get(); }

private:
    class ArgumentWriter;

    /// The kernel to launch now.
    const Kernel& kernel() const;
    Field& field(const FieldLayout& layout) const;
    /// Lets the outputs use the memory that the plan found for them. Returns true if the launches
    /// must then go from the last row to the first.
    bool place_drafts() const;
    /// Adds what all the launches for these members of an ensemble share.
    void add_shared(const Clock& clock, const Arguments& given, IndexRange members,
                    ArgumentWriter& writer) const;
    void launch(const KernelLaunch& launch, IndexRange members, std::span<const FieldCopy> taps,
                ArgumentWriter& writer) const;
    /// Runs the inner launches while the seams fill, and then those at the edges.
    void run_with_seams(bool goes_up, ArgumentWriter& writer,
                        std::span<const FieldCopy> taps) const;
    void add_window(const FieldLayout& input, const KernelLaunch& launch,
                    ArgumentWriter& writer) const;
    void dispatch_raw(int64_t step, ArgumentWriter& writer) const;

    State& state_;
    const BoundPass& pass_;
    const KernelPlan& plan_;
    Field* total_;
    std::shared_ptr<KernelChecks> checks_;
    Kernel kernel_;
    Arguments fault_arguments_;
    /// The most members of an ensemble that share a launch.
    int64_t max_members_ = 1;
    /// Kept from run to run for the memory of its names, which a small launch would spend most of
    /// its time allocating.
    mutable Arguments arguments_;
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
    std::unique_ptr<PopulationUpdate> populations_;
    std::unique_ptr<RemoteCells> remote_;
    std::vector<std::unique_ptr<JoinedScatter>> joined_;
};

/// The present values of the scope's uniforms. This also brings its metrics up to date on the
/// device.
Arguments scope_arguments(const State& state, const Scope& scope);

}  // namespace runnel
