#pragma once

#include "bench/bench.hpp"

namespace runnel::bench {

/// GB/s, read and written together, of a copy that is too large for a GPU's caches.
Row measure_copy(Device& device);
/// The rate of that copy. It is measured once a device, so that all rows share one ceiling.
double copy_rate(Device& device);
/// GFLOP/s of float32 multiply-adds that touch no memory.
Row measure_fma(Device& device);
/// Reports the copy, and then the multiply-adds.
void run_ceilings(Device& device, const Settings& settings, Report report);

}  // namespace runnel::bench
