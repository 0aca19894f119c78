#pragma once

#include "bench/bench.hpp"

namespace runnel::bench {

/// An upload, a download into an existing host array, and one into a new array.
void run_transfers(Device& device, const Settings& settings,
                   const std::function<void(const Row&)>& report);

}  // namespace runnel::bench
