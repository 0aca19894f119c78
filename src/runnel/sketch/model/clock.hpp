#pragma once

#include <array>
#include <cstdint>

#include "runnel/core/fail.hpp"

namespace runnel {

/// Which run of a pass this is.
struct Clock {
    int64_t step = 0;
    /// The pass's runs so far in this step, and in a whole step.
    int64_t visit = 0;
    int64_t visits_per_step = 1;
    /// The repeat count that `repeat_index` runs through.
    int64_t period = 1;

    /// As a kernel's uniform has them.
    std::array<int64_t, 4> numbers() const { return {step, visit, visits_per_step, period}; }

    void advance(int64_t runs) {
        step += (visit + runs) / visits_per_step;
        visit = (visit + runs) % visits_per_step;
    }
};

/// The bits that a random draw's counter has for `Clock::visit`.
constexpr int visit_bits = 20;

enum class Phase { init, step, measure, metrics };

constexpr uint32_t streams_per_phase = 1024;

/// The random stream of the `index`th pass or metric of a phase.
inline uint32_t stream_of(Phase phase, size_t index, const Origin& origin) {
    if (index >= streams_per_phase)
        throw_input_error(origin, "a sketch has at most {} of these", streams_per_phase);
    return static_cast<uint32_t>(phase) * streams_per_phase + static_cast<uint32_t>(index);
}

}  // namespace runnel
