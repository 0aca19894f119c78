#pragma once

#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::bench {

struct Trial {
    Variant variant;
    double seconds_per_step = 0;
    /// Why the variant cannot be used; empty if it can.
    std::string rejected;
};

struct TuneLimits {
    /// Fields are compared after this many steps. The default is enough to use every kernel.
    std::optional<int64_t> steps;
    /// No variant is started after this time.
    double seconds = 120;
};

struct TuneResult {
    /// The defaults and the winner, timed again side by side at the end.
    Trial defaults;
    Trial best;
    bool ran_out_of_time = false;
    /// Every field held one value throughout, so comparing them proves little.
    bool fields_are_uniform = false;
};

/// Changes one setting at a time, and keeps each change that is faster and gives the same fields as
/// the defaults. Params that `options` sets stay as they are. `report` gets each variant.
TuneResult tune(Device& device, const Sketch& sketch, const RunOptions& options,
                const TuneLimits& limits, const std::function<void(const Trial&)>& report);

}  // namespace runnel::bench
