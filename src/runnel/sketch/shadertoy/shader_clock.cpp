#include "runnel/sketch/shadertoy/shader_clock.hpp"

#include "runnel/core/named.hpp"

namespace runnel {

void add_shader_clock(Sketch& sketch) {
    sketch.params.push_back(
        {{start_time_param, "The time of the first frame, in seconds", OptionType::real, 0.0}});
    sketch.params.push_back({{frame_rate_param, "Frames in a second of the shader's time",
                              OptionType::integer, 60.0, 1.0}});
    for (const char* name : {time_shift_param, delta_shift_param}) {
        ParamSpec param{{name, "What playing in real time has added", OptionType::real, 0.0}};
        param.hidden = true;
        sketch.params.push_back(param);
    }
}

bool has_shader_clock(const Sketch& sketch) {
    return find_named(sketch.params, time_shift_param) != nullptr;
}

ShaderTime shader_time(const ParamValues& params, int64_t frame) {
    const double rate = params.at(frame_rate_param);
    return {params.at(start_time_param) + static_cast<double>(frame) / rate +
                params.at(time_shift_param),
            1 / rate + params.at(delta_shift_param)};
}

double video_frame_rate(const Sketch& sketch, const ParamValues& params, int64_t steps_per_frame) {
    constexpr double default_rate = 30;
    if (!has_shader_clock(sketch)) return default_rate;
    return params.at(frame_rate_param) / static_cast<double>(steps_per_frame);
}

}  // namespace runnel
