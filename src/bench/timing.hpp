#pragma once

#include <cstdint>
#include <functional>

#include "runnel/compute/engine.hpp"

namespace runnel::bench {

/// Does a piece of work so many times, and waits for it to finish.
using Work = std::function<void(int64_t times)>;

/// Long enough for a GPU to raise its clocks; a software renderer needs far less.
double warm_up_seconds(const Device& device);

/// The median wall-clock time of doing the work once. Fast work is timed in batches, so that
/// waiting for it costs next to nothing, and slow work gets fewer samples.
double median_seconds(const Work& work, double warm_up);

}  // namespace runnel::bench
