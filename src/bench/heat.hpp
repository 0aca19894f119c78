#pragma once

#include "bench/bench.hpp"

namespace runnel::bench {

/// The ceiling is that of one trip to memory per step, which fused steps can pass.
void run_heat(Device& device, const Settings& settings,
              const std::function<void(const Row&)>& report);

}  // namespace runnel::bench
