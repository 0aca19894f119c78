#pragma once

#include "runnel/sketch/sketch_kernel.hpp"

// Plans the kernel of sketch/fused.comp, which makes several runs per trip to memory.

namespace runnel {

/// The runs that one trip should make, or 0 if this stencil is better left unfused.
int choose_fusion_depth(const State& state, const Routine& routine);

/// Other depths, and other shapes of the strips at this `depth`, which is 1 if it does not fuse.
std::vector<Knob> fusion_knobs(const State& state, const Routine& routine, int depth);

/// `depth` is from 2 to the chosen depth.
SketchKernel make_fused_kernel(State& state, const Routine& routine, int depth);

}  // namespace runnel
