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

gl::Channels texel_channels(const Channel& channel) {
    using Format = ChannelMedia::Format;
    const Format format = channel.media ? channel.media->format : Format::rgba;
    if (format == Format::rgba_bytes)
        return channel.srgb ? gl::Channels::srgb_bytes : gl::Channels::rgba_bytes;
    return format == Format::red ? gl::Channels::red : gl::Channels::rgba;
}

}  // namespace

ShadertoyInputs::ShadertoyInputs(State& state, const PassPlan& plan, const ShadertoyPassSpec& spec)
    : state_(state), pass_(plan.bound), spec_(spec) {
    for (size_t index = 0; index < spec.channels.size(); ++index) {
        const std::string uniform = format_text("iChannel{}", index);
        if (!pass_.code.names.contains(uniform)) continue;
        const Channel& channel = spec.channels[index];
        TextureExtent extent = std::get<RawForm>(plan.kernels.front().form).channels[index];
        extent.width = std::max(extent.width, 1);
        extent.height = std::max(extent.height, 1);
        const bool has_cells =
            !channel.field.empty() && state.field(channel.field).grid().cells() > 0;
        textures_.push_back(
            {uniform,
             &channel,
             {state.device.engine().context(), extent, channel.sampling, texel_channels(channel)},
             channel.media && !has_cells ? channel.media->open() : nullptr});
    }
}

void ShadertoyInputs::copy_field(Texture& texture) {
    const Channel& channel = *texture.channel;
    // With nothing bound, any field will do: it is not read.
    const Field& field =
        state_.field(channel.field.empty() ? pass_.written[0].name : channel.field);
    if (std::exchange(texture.version, field.version) == field.version) return;
    std::array<int64_t, 2> size{};
    if (!channel.field.empty()) size = {field.grid().size[0], field.grid().size[1]};
    const Kernel copy = state_.device.engine().kernel(
        "sketch/passes/channel.frag", {{"WORDS", std::to_string(field.type().words())}});
    for (int layer = 0; layer < texture.image.extent().layers(); ++layer) {
        copy.draw(texture.image,
                  {{"cells", reads(field.values())},
                   {"size", size},
                   {"first_row", layer * texture.image.height()},
                   {"upright", channel.upright},
                   {"srgb", channel.srgb}},
                  layer);
    }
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
    const std::array resolution{static_cast<double>(size[0]),
                                static_cast<double>(size[spec_.is_cube ? 0 : 1]), 1.0};
    std::array<double, 4> channel_times{};
    for (size_t index = 0; index < channel_times.size(); ++index) {
        if (const auto& media = spec_.channels[index].media)
            channel_times[index] = media->time_at(time);
    }
    Arguments arguments{{"iResolution", resolution},
                        {"iTime", time},
                        {"iTimeDelta", delta},
                        {"iFrameRate", 1 / delta},
                        {"iFrame", frame},
                        {"iMouse", mouse},
                        {"rn_channel_time", channel_times},
                        {"iDate", local_date(*start_ + elapsed)}};
    for (Texture& texture : textures_) {
        if (!texture.player) {
            copy_field(texture);
        } else if (const HostArray* texels =
                       texture.player(texture.channel->media->time_at(time))) {
            texture.image.write(texels->bytes());
        }
        arguments.push_back({texture.uniform, &texture.image});
    }
    return arguments;
}

}  // namespace runnel
