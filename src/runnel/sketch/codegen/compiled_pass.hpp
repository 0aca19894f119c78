#pragma once

#include "runnel/sketch/codegen/generator.hpp"
#include "runnel/sketch/model/clock.hpp"

namespace runnel {

/// A routine compiled by a recipe, and what it needs however it is launched.
class CompiledPass {
public:
    /// The state and routine must outlive it.
    CompiledPass(State& state, const BoundPass& routine, const KernelTemplate& recipe);

    const Kernel& kernel() const { return kernel_; }
    /// Adds the clock, the fields that are bound whole, and the drafts that it scatters into.
    void add_arguments(const Clock& clock, Arguments& arguments) const;
    /// Call it after the launches of one run. When debugging, it waits for them, and throws a check
    /// that failed.
    void inspect(const Clock& clock) const;

private:
    State& state_;
    const BoundPass& routine_;
    Fields inputs_;
    bool muted_;
    Kernel kernel_;
    Arguments fault_arguments_;
};

/// The cells that one launch may take, to stay clear of watchdogs.
int64_t cells_per_launch(const BoundPass& routine, const KernelTemplate& recipe);

}  // namespace runnel
