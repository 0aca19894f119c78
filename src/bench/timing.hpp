#pragma once

#include <functional>

#include "runnel/compute/engine.hpp"

namespace runnel::bench {

using Work = std::function<void()>;

/// The median wall-clock time of `work`, after a warm-up. Fast work is timed in batches, each
/// followed by one `wait`, so that waiting costs almost nothing. Slow work gets fewer samples.
double median_seconds(const Device& device, const Work& work, const Work& wait);
/// The same, for work that `Device::finish` waits for.
double median_seconds(Device& device, const Work& work);
/// The rate of `work` in 10^9 items a second. It frees the pooled scratch memory afterwards.
double rate_of(Device& device, double items, const Work& work);

}  // namespace runnel::bench
