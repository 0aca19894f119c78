#include "runnel/sketch/model/timeline.hpp"

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"

namespace runnel {

double Timeline::time_at(int64_t step) const {
    if (step == origin_step) return origin;
    const double time = raw_time_at(step);
    return parse_number(format_text("{:.15g}", time)).value_or(time);
}

void Timeline::change_dt(double new_dt, int64_t step) {
    if (new_dt != dt) *this = {time_at(step), step, new_dt};
}

}  // namespace runnel
