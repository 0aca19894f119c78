#pragma once

#include <cstdint>

namespace runnel {

/// Which run of a pass this is.
struct Clock {
    int64_t step = 0;
    /// The pass's runs so far in this step, and in a whole step.
    int64_t visit = 0;
    int64_t visits_per_step = 1;
    /// The repeat count that `repeat_index` runs through.
    int64_t period = 1;

    void advance(int64_t runs) {
        step += (visit + runs) / visits_per_step;
        visit = (visit + runs) % visits_per_step;
    }
};

/// Random draws keep the visit in this many bits.
constexpr int visit_bits = 20;

}  // namespace runnel
