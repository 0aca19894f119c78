#pragma once

#include "runnel/sketch/codegen/compiled_pass.hpp"
#include "runnel/sketch/plan/slabs.hpp"

namespace runnel {

/// A generated kernel, and its launches over the whole grid.
class SlabLauncher {
public:
    /// Gives the groups that a slab needs, and may add arguments for it.
    using Layout = std::function<int64_t(const Slab&, Arguments&)>;

    /// The state and routine must outlive it.
    SlabLauncher(State& state, const BoundPass& routine, KernelTemplate recipe, Layout layout);

    const std::vector<Slab>& slabs() const { return slabs_; }
    /// Writes the outputs' spare copies. `arguments` has the scope's, and any of the recipe's own.
    void run(const Clock& clock, Arguments arguments) const;
    /// Launches it on no cells, since drivers finish compiling at the first launch.
    void warm(Arguments arguments) const;

private:
    bool draws() const;
    void draw(Arguments arguments, int first_row, int rows) const;
    void dispatch(const Slab& slab, Arguments arguments) const;

    State& state_;
    const BoundPass& routine_;
    KernelTemplate recipe_;
    Layout layout_;
    Fields inputs_;
    std::vector<Slab> slabs_;
    CompiledPass compiled_;
};

/// The rows that a window can hold of the widest field that needs one, if any does.
std::optional<int64_t> window_rows(const Fields& fields);

}  // namespace runnel
