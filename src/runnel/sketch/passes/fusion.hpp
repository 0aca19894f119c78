#pragma once

#include "runnel/sketch/codegen/slab_launcher.hpp"

// Plans the kernel of sketch/passes/fused.comp, which makes several runs per trip to memory.

namespace runnel {

/// The runs that one trip should make, or 0 if this stencil is better left unfused.
int choose_fusion_depth(const State& state, const BoundPass& routine);

/// Other depths, and other shapes of the strips at this `depth`, which is 1 if it does not fuse.
std::vector<Knob> fusion_knobs(const State& state, const BoundPass& routine, int depth);

/// `depth` is from 2 to the chosen depth.
SlabLauncher make_fused_kernel(State& state, const BoundPass& routine, int depth);

}  // namespace runnel
