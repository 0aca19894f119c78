#pragma once

#include "bench/bench.hpp"

namespace runnel::bench {

void run_lennard_jones(Device& device, const Settings& settings,
                       const std::function<void(const Row&)>& report);

}  // namespace runnel::bench
