#pragma once

#include "runnel/sketch/model/stroke.hpp"
#include "runnel/sketch/passes/planned_kernel.hpp"

namespace runnel {

/// A sketch's `[brush]`, compiled.
class Brush {
public:
    Brush(State& state, PassPlan plan)
        : state_(state), plan_(std::move(plan)), update_(state, plan_) {}
    Brush(const Brush&) = delete;
    Brush& operator=(const Brush&) = delete;

    void paint(const Stroke& stroke);

private:
    State& state_;
    PassPlan plan_;
    CellUpdate update_;
    /// Counting strokes gives each its own random draws, even while no step is taken.
    int64_t strokes_ = 0;
};

}  // namespace runnel
