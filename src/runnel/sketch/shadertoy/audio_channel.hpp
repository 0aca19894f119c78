#pragma once

#include "runnel/sketch/shadertoy/channel_media.hpp"

// Sound as the site's texture of 512 by 2: a spectrum in row 0, and a waveform in row 1.

namespace runnel {

constexpr int audio_sample_rate = 44100;

ChannelMedia audio_media(const std::filesystem::path& path);
/// Endless sound, whose samples are a function of their index.
ChannelMedia synthetic_audio_media(std::function<float(int64_t index)> sample);

}  // namespace runnel
