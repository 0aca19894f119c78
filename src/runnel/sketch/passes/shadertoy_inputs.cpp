#include "runnel/sketch/passes/shadertoy_inputs.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel {
namespace {

using std::chrono::system_clock;

/// The year, the month from 0, the day from 1, and the seconds since midnight.
std::array<double, 4> local_date(system_clock::time_point time) {
    const auto whole = std::chrono::floor<std::chrono::seconds>(time);
    const std::time_t seconds = system_clock::to_time_t(whole);
    std::tm parts{};
    localtime_r(&seconds, &parts);
    return {1900.0 + parts.tm_year, 1.0 * parts.tm_mon, 1.0 * parts.tm_mday,
            3600.0 * parts.tm_hour + 60.0 * parts.tm_min + parts.tm_sec +
                std::chrono::duration<double>(time - whole).count()};
}

}  // namespace

ShadertoyInputs::ShadertoyInputs(State& state, const PassPlan& plan, const ShadertoyPassSpec& spec)
    : state_(state), pass_(plan.bound) {
    for (size_t index = 0; index < spec.channels.size(); ++index) {
        const std::string uniform = format_text("iChannel{}", index);
        if (!pass_.code.names.contains(uniform)) continue;
        const Channel& channel = spec.channels[index];
        const auto size = std::get<RawForm>(plan.kernels.front().form).channel_sizes[index];
        textures_.push_back(
            {uniform,
             &channel,
             size,
             {state.device.engine().context(), std::max(1, static_cast<int>(size[0])),
              std::max(1, static_cast<int>(size[1])), channel.sampling}});
    }
}

void ShadertoyInputs::copy_field(Texture& texture) {
    const Channel& channel = *texture.channel;
    // With nothing bound, any field will do: it is not read.
    const Field& field =
        state_.field(channel.field.empty() ? pass_.written[0].name : channel.field);
    if (std::exchange(texture.version, field.version) == field.version) return;
    state_.device.engine()
        .kernel("sketch/passes/channel.frag", {{"WORDS", std::to_string(field.type().words())}})
        .draw(texture.image, {{"cells", reads(field.values())},
                              {"size", texture.size},
                              {"upright", channel.upright},
                              {"srgb", channel.srgb}});
}

Arguments ShadertoyInputs::arguments(int64_t frame) {
    const auto [time, delta] = shader_time(state_.params, frame);
    const auto elapsed =
        std::chrono::duration_cast<system_clock::duration>(std::chrono::duration<double>(time));
    if (!start_) start_ = system_clock::now() - elapsed;
    std::array<double, 4> mouse{};
    std::ranges::transform(shadertoy_mouse, mouse.begin(),
                           [&](const char* name) { return state_.params.at(name); });
    const std::array<int64_t, 3>& size = pass_.grid.size;
    Arguments arguments{{"iResolution", std::array{static_cast<double>(size[0]),
                                                   static_cast<double>(size[1]), 1.0}},
                        {"iTime", time},
                        {"iTimeDelta", delta},
                        {"iFrameRate", 1 / delta},
                        {"iFrame", frame},
                        {"iMouse", mouse},
                        {"iDate", local_date(*start_ + elapsed)}};
    for (Texture& texture : textures_) {
        copy_field(texture);
        arguments.push_back({texture.uniform, &texture.image});
    }
    return arguments;
}

}  // namespace runnel
