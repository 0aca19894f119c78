#pragma once

#include "runnel/sketch/cell_kernels.hpp"
#include "runnel/sketch/stroke.hpp"

namespace runnel {

/// A sketch's `[brush]`, compiled.
class Brush {
public:
    Brush(State& state, const BrushSpec& spec);
    Brush(const Brush&) = delete;
    Brush& operator=(const Brush&) = delete;

    void paint(const Stroke& stroke);

private:
    State& state_;
    Routine routine_;
    CellKernels kernels_;
    /// Gives each stroke its own random draws, also while no step is taken.
    int64_t strokes_ = 0;
};

}  // namespace runnel
