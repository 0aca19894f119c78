#pragma once

#include "bench/bench.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::bench {

/// Times any sketch on each back end, from its own start, with the params that name its axes
/// scaled by 1/4, 1/2, 1 and 2. A row's size is the first field's cells. No reference is known, so
/// its error is the difference from `compute`, relative to that one's largest value.
void race_sketch(Device& device, const Sketch& sketch, const ParamValues& params, Report report);

}  // namespace runnel::bench
