#include "runnel/compute/launch_budget.hpp"

#include <algorithm>

#include "runnel/core/shape.hpp"

namespace runnel {

double budget_share(const gl::Capabilities& device, const Cost& cost) {
    // Either takes a fraction of a second on a laptop's integrated GPU, which suits this watchdog.
    constexpr double usual_watchdog_seconds = 2;
    constexpr double max_operations = 0x1p38;
    constexpr double max_bytes = 0x1p32;
    constexpr double large_card_factor = 8;
    const double share = std::max(cost.operations / max_operations, cost.bytes / max_bytes) *
                         usual_watchdog_seconds / device.hardware.watchdog_seconds;
    return cost.tiled && device.is_large_card() ? share / large_card_factor : share;
}

int64_t max_units_per_launch(const gl::Capabilities& device, const Cost& unit) {
    // The lower bound keeps the count finite for work that costs nothing.
    return static_cast<int64_t>(1 / std::clamp(budget_share(device, unit), 0x1p-48, 1.0));
}

}  // namespace runnel
