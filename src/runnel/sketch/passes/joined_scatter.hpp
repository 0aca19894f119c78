#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// A whole field into which each rank scatters from its own slab. Every rank's copy then takes the
/// changes of all, in the order of the ranks.
class JoinedScatter {
public:
    /// The state must outlive this. The pass scatters into `target` in one way only.
    JoinedScatter(State& state, const BoundPass& pass, const FieldLayout& target);

    /// Call this after filling the field's draft, and before the kernel.
    void begin();
    /// Call this on every rank after the kernel.
    void join();

private:
    State& state_;
    Field& field_;
    /// "set", "add", "min" or "max".
    std::string kind_;
    std::optional<HostArray> before_;
};

}  // namespace runnel
