#pragma once

#include "runnel/core/index_range.hpp"
#include "runnel/gl/capabilities.hpp"

// Some systems reset a GPU that spends two seconds, or less, on one submission. So every kernel's
// work has an estimated cost, and is cut into launches that each fit one budget. Nothing here needs
// a context.

namespace runnel {

/// The estimated cost of one unit of a kernel's work, such as a cell, a row or a group.
struct Cost {
    /// One operation is about one token of GLSL, run once.
    double operations = 0;
    /// Traffic to and from device memory.
    double bytes = 0;
    /// The kernel works from tiles in shared memory. Its time is then predictable, and it needs
    /// long launches to fill a large card, so it gets a larger budget there.
    bool tiled = false;

    Cost operator*(int64_t units) const {
        const auto factor = static_cast<double>(units);
        return {operations * factor, bytes * factor, tiled};
    }
    /// The cost if `emulates` says that the kernel computes doubles in integers. A multiply-add
    /// then takes over 200 instructions, and other work is always mixed in.
    Cost emulating(bool emulates) const {
        return {operations * (emulates ? 128 : 1), bytes, tiled};
    }
};

/// A load from an array, with the arithmetic that usually surrounds it.
constexpr Cost load_cost{.operations = 128};
/// The interaction of two particles.
constexpr Cost pair_cost{.operations = 64};

/// The fraction of one launch's budget that `cost` takes.
double budget_share(const gl::Capabilities& device, const Cost& cost);
/// How many units of this cost fit one launch; at least 1.
int64_t max_units_per_launch(const gl::Capabilities& device, const Cost& unit);

}  // namespace runnel
