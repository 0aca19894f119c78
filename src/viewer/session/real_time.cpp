#include "viewer/session/real_time.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/sketch/shadertoy/shader_clock.hpp"
#include "viewer/ui/window.hpp"

namespace runnel::viewer {
namespace {

double step_length(SketchRun& simulation) {
    const Sketch& sketch = simulation.sketch();
    if (has_shader_clock(sketch)) return 1 / simulation.params().at(frame_rate_param);
    return sketch.has_adaptive_step() ? simulation.metric("dt") : simulation.params().at("dt");
}

int64_t whole_steps(double steps) {
    return std::isnan(steps) ? 0 : std::llround(std::clamp<double>(steps, 0, INT32_MAX - 1));
}

}  // namespace

bool has_clock(const Sketch& sketch) {
    return sketch.time || has_shader_clock(sketch);
}

double time_at_step(const SketchRun& simulation, int64_t step) {
    if (simulation.sketch().time) return simulation.time_at(step, 0);
    // After n steps, a shader shows its frame n - 1.
    return shader_time(simulation.params(), std::max<int64_t>(0, step - 1)).time;
}

int64_t step_at_time(SketchRun& simulation, double time) {
    const double length = step_length(simulation);
    const int64_t step =
        std::max<int64_t>(simulation.sketch().time ? 0 : 1, simulation.step_index());
    return whole_steps(static_cast<double>(step) +
                       (time - time_at_step(simulation, step)) / length);
}

int64_t RealTime::steps_due(SketchRun& simulation, double speed) {
    const double time = now();
    const std::optional<double> before = std::exchange(last_time_, time);
    if (!before) {
        owed_ = 0;
        return 1;
    }
    owed_ += speed * (time - *before) / std::abs(step_length(simulation));
    // Frames that come about as often as steps take one each, however their times jitter.
    const int64_t steps = std::abs(owed_ - 1) < 0.75 ? 1 : whole_steps(owed_);
    owed_ = std::isfinite(owed_) ? std::min(1.0, owed_ - static_cast<double>(steps)) : 0;
    return steps;
}

}  // namespace runnel::viewer
