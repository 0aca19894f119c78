#pragma once

#include <cstdint>

namespace runnel {

/// How steps map to `t`. A fixed step counts from an origin and is never summed, so that `t` does
/// not drift, and any kernel can work it out from `step_index` alone.
struct Timeline {
    /// The time at `origin_step`.
    double origin = 0;
    int64_t origin_step = 0;
    /// 0 while the step is adaptive.
    double dt = 0;

    /// The time as a kernel works it out.
    double raw_time_at(int64_t step) const {
        return origin + static_cast<double>(step - origin_step) * dt;
    }
    /// Rounded to 15 digits if the step is fixed, so that three steps of 0.3 reach 0.9.
    double time_at(int64_t step) const;
    /// Goes on from this step with another `dt`.
    void change_dt(double new_dt, int64_t step);
};

}  // namespace runnel
