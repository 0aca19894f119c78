#pragma once

#include "bench/bench.hpp"

namespace runnel::bench {

void run_heat(Device& device, const Settings& settings,
              const std::function<void(const Row&)>& report);
void run_gray_scott(Device& device, const Settings& settings,
                    const std::function<void(const Row&)>& report);
/// The grid is `size` cells wide, and one less high.
void run_nine_point(Device& device, const Settings& settings,
                    const std::function<void(const Row&)>& report);
void run_heat3d(Device& device, const Settings& settings,
                const std::function<void(const Row&)>& report);

}  // namespace runnel::bench
