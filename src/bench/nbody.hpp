#pragma once

#include "bench/bench.hpp"

namespace runnel::bench {

constexpr double operations_per_pair = 20;

/// The share of the ceiling counts the customary 20 operations for a pair.
void run_nbody(Device& device, const Settings& settings,
               const std::function<void(const Row&)>& report);

}  // namespace runnel::bench
