#pragma once

#include "bench/bench.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::bench {

/// Times any sketch on each back end, from `[[init]]`, with the params that size its fields scaled
/// by 1/4, 1/2, 1 and 2. A row's size is the first field's cell count. There is no reference, so
/// its error is the difference from `compute`, relative to the largest value there.
void race_sketch(Device& device, const Sketch& sketch, const ParamValues& params, Report report);

}  // namespace runnel::bench
