#pragma once

#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// The time that a shader sees, in seconds.
struct ShaderTime {
    double time;
    /// Since the frame before.
    double delta;
};

/// The params behind a shader's time. Users set the first two. The others are hidden, and are 0
/// until a window that plays in real time has let frames take longer or shorter than that rate.
constexpr const char* start_time_param = "start_time";
constexpr const char* frame_rate_param = "frame_rate";
constexpr const char* time_shift_param = "rn_time_shift";
constexpr const char* delta_shift_param = "rn_delta_shift";

void add_shader_clock(Sketch& sketch);
bool has_shader_clock(const Sketch& sketch);
ShaderTime shader_time(const ParamValues& params, int64_t frame);

/// The frames a second of a video that has a frame for so many steps. A shader's plays at the speed
/// of its own time, and any other at 30.
double video_frame_rate(const Sketch& sketch, const ParamValues& params, int64_t steps_per_frame);

}  // namespace runnel
