#pragma once

#include "runnel/sketch/codegen/per_cell_launcher.hpp"
#include "runnel/sketch/model/stroke.hpp"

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
    BoundPass routine_;
    PerCellLauncher kernels_;
    /// Gives each stroke its own random draws, also while no step is taken.
    int64_t strokes_ = 0;
};

}  // namespace runnel
