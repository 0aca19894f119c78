#pragma once

#include "runnel/sketch/clock.hpp"
#include "runnel/sketch/generator.hpp"

namespace runnel {

/// A routine compiled by a recipe, and what it needs however it is launched.
class RoutineKernel {
public:
    /// The state and routine must outlive it.
    RoutineKernel(State& state, const Routine& routine, const Recipe& recipe);

    const Kernel& kernel() const { return kernel_; }
    /// Adds the clock, the fields that are bound whole, and the drafts that it scatters into.
    void add_arguments(const Clock& clock, Arguments& arguments) const;
    /// Call it after the launches of one run. When debugging, it waits for them, and throws a check
    /// that failed.
    void inspect(const Clock& clock) const;

private:
    State& state_;
    const Routine& routine_;
    Fields inputs_;
    bool muted_;
    Kernel kernel_;
    Arguments fault_arguments_;
};

/// The cells that one launch may take, to stay clear of watchdogs.
int64_t cells_per_launch(const Routine& routine, const Recipe& recipe);

}  // namespace runnel
