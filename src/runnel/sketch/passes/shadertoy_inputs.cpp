#include "runnel/sketch/passes/shadertoy_inputs.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/sketch/load/shadertoy.hpp"

namespace runnel {
namespace {

using std::chrono::system_clock;

constexpr double frames_per_second = 60;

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

ShadertoyInputs::ShadertoyInputs(State& state, const BoundPass& routine, const PassSpec& spec)
    : state_(state), routine_(routine), spec_(std::get<ShadertoyPassSpec>(spec.body)) {
    for (size_t index = 0; index < spec_.channels.size(); ++index) {
        const std::string uniform = format_text("iChannel{}", index);
        if (!routine.code.names.contains(uniform)) continue;
        const Channel& channel = spec_.channels[index];
        if (!channel.field.empty())
            require_one_block({&state.field(channel.field)}, routine, state);
        const auto [width, height] = size_of(channel);
        if (const int most = state.device.engine().limits().texture_size;
            std::max(width, height) > most) {
            throw_input_error("{} is {}x{}, and a texture's sides are at most {}", uniform, width,
                              height, most);
        }
        textures_.push_back({uniform,
                             &channel,
                             {state.device.engine().context(), std::max(1, static_cast<int>(width)),
                              std::max(1, static_cast<int>(height)), channel.sampling}});
    }
}

std::array<int64_t, 2> ShadertoyInputs::size_of(const Channel& channel) const {
    if (channel.field.empty()) return {};
    const Grid& grid = state_.field(channel.field).grid();
    return {grid.size[0], grid.size[1]};
}

Slots ShadertoyInputs::slots() const {
    std::vector<std::string> resolutions;
    for (const Channel& channel : spec_.channels) {
        const auto [width, height] = size_of(channel);
        resolutions.push_back(format_text("vec3({}, {}, {})", width, height, width > 0 ? 1 : 0));
    }
    return {{"RESOLUTIONS", format_text("{}", fmt::join(resolutions, ", "))},
            {"ISIMAGE", flag(spec_.is_image)}};
}

void ShadertoyInputs::copy_field(Texture& texture) {
    const Channel& channel = *texture.channel;
    // With nothing bound, any field will do: it is not read.
    const Field& field = channel.field.empty() ? *routine_.written[0] : state_.field(channel.field);
    if (std::exchange(texture.version, field.version) == field.version) return;
    state_.device.engine()
        .kernel("sketch/passes/channel.frag", {{"WORDS", std::to_string(field.type().words())}})
        .draw(texture.image, {{"cells", reads(field.values())},
                              {"size", size_of(channel)},
                              {"upright", channel.upright},
                              {"srgb", channel.srgb}});
}

Arguments ShadertoyInputs::arguments(int64_t frame) {
    const double time = static_cast<double>(frame) / frames_per_second;
    const auto elapsed =
        std::chrono::duration_cast<system_clock::duration>(std::chrono::duration<double>(time));
    if (!start_) start_ = system_clock::now() - elapsed;
    std::array<double, 4> mouse{};
    std::ranges::transform(shadertoy_mouse, mouse.begin(),
                           [&](const char* name) { return state_.params.at(name); });
    const std::array<int64_t, 3>& size = routine_.grid.size;
    Arguments arguments{{"iResolution", std::array{static_cast<double>(size[0]),
                                                   static_cast<double>(size[1]), 1.0}},
                        {"iTime", time},
                        {"iTimeDelta", 1 / frames_per_second},
                        {"iFrameRate", frames_per_second},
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
