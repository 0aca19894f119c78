#pragma once

#include <optional>

namespace runnel {

/// Overrides for the kernels that `auto` generates. They change speed, never results of stencils,
/// and only the order of sums in pairs. What is left empty is chosen for the device.
struct SketchTuning {
    /// Runs of a 2-D stencil per trip to memory; 0 turns fusing off.
    std::optional<int> depth;
    /// Rows that a fused strip loads ahead.
    std::optional<int> unroll;
    /// Rows that one fused strip marches down.
    std::optional<int> band_rows;
    /// Strips in one group, where lanes exchange cells by shuffles.
    std::optional<int> strips;
    /// Gives strips that touch no edge their own copy of the code.
    std::optional<bool> splits_edges;

    std::optional<int> pair_threads;
    /// Elements that each thread of a pairs pass holds.
    std::optional<int> pair_held;
    std::optional<int> pair_unroll;
};

}  // namespace runnel
