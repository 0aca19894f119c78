#include "runnel/sketch/shadertoy/stand_ins.hpp"

#include <cmath>
#include <numbers>

#include "runnel/core/text.hpp"
#include "runnel/sketch/shadertoy/audio_channel.hpp"
#include "runnel/sketch/shadertoy/stand_in_font.hpp"

namespace runnel {
namespace {

enum class Look { pattern, noise, bayer, font, sky };

struct SiteFile {
    /// The first 8 letters of its name, and the name that older exports have.
    std::string_view names;
    Look look;
    int width;
    int height;
    bool is_red = false;
};

/// Those of the site's files that differ from the default for their kind.
constexpr std::array site_files{
    SiteFile{"f735bee5 tex16", Look::noise, 256, 256},
    SiteFile{"3083c722 tex11", Look::noise, 64, 64},
    SiteFile{"0c7bf5fe tex12", Look::noise, 256, 256, true},
    SiteFile{"0a405623 tex10", Look::noise, 64, 64, true},
    SiteFile{"cb49c003", Look::noise, 1024, 1024},
    SiteFile{"85a6d686 tex15", Look::bayer, 8, 8, true},
    SiteFile{"08b42b43", Look::font, 1024, 1024},
    SiteFile{"ad56fba9", Look::pattern, 512, 512, true},
    SiteFile{"cbcbb5a6", Look::pattern, 256, 32},
    SiteFile{"52d2a8f5 8979352a fb918796 cd4c518b 92d7758c 79520a3d 3871e838 1f7dca9c",
             Look::pattern, 1024, 1024},
    SiteFile{"27012b4e", Look::noise, 32, 32, true},
    SiteFile{"585f9546", Look::sky, 512, 512},
    SiteFile{"0681c014 550a8cce 793a1056", Look::sky, 64, 64}};

const SiteFile* site_file_named(const std::string& path) {
    const std::string name = std::filesystem::path(path).stem().string().substr(0, 8);
    const auto* found = std::ranges::find_if(site_files, [&](const SiteFile& file) {
        return !name.empty() && listed(file.names, name);
    });
    return found == site_files.end() ? nullptr : found;
}

using Texel = std::array<float, 4>;

/// One of 256 levels from 0 to 1, by the finalizer of SplitMix64.
float random_level(int64_t x, int64_t y, int64_t stream) {
    uint64_t bits = static_cast<uint64_t>(x) * 0x9e3779b97f4a7c15U +
                    (static_cast<uint64_t>(y) << 32U) + (static_cast<uint64_t>(stream + 1) << 52U);
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return static_cast<float>(bits >> 56U) / 255;
}

/// Green and alpha repeat red and blue 37 texels to the right and 17 down, as in the site's noise.
/// Shaders count on that to get two slices of 3-D noise from one read.
Texel noise_texel(const TextureExtent& extent, int x, int y, int layer) {
    const int from_x = (x + 37 * (extent.width - 1)) % extent.width;
    const int from_y = (y + 17 * (extent.height - 1)) % extent.height;
    const int64_t stream = int64_t{2} * layer;
    return {random_level(x, y, stream), random_level(from_x, from_y, stream),
            random_level(x, y, stream + 1), random_level(from_x, from_y, stream + 1)};
}

Texel bayer_texel(int x, int y) {
    int rank = 0;
    for (int bit = 0; bit < 3; ++bit) rank = 4 * rank + 2 * ((x ^ y) >> bit & 1) + (y >> bit & 1);
    return {static_cast<float>(rank) / 64};
}

/// Grey clouds that tile, with detail at several scales for edge and bump filters to find.
Texel pattern_texel(const TextureExtent& extent, int x, int y) {
    float grey = 0.45F;
    float amplitude = 0.4F;
    for (int cells = 4; cells <= 256; cells *= 4, amplitude *= 0.6F) {
        const auto place = [cells](int at, int length) {
            const float part = static_cast<float>(at * cells % length) / static_cast<float>(length);
            return std::pair{at * cells / length, part * part * (3 - 2 * part)};
        };
        const auto [left, across] = place(x, extent.width);
        const auto [top, down] = place(y, extent.height);
        for (int corner = 0; corner < 4; ++corner) {
            const float weight =
                (corner % 2 == 0 ? 1 - across : across) * (corner < 2 ? 1 - down : down);
            const float level =
                random_level((left + corner % 2) % cells, (top + corner / 2) % cells, cells);
            grey += amplitude * weight * (level - 0.5F);
        }
    }
    return {grey, grey, grey, 1};
}

/// Pale blue over grey ground, with a bright horizon for reflections to show.
Texel sky_texel(const TextureExtent& extent, int x, int y, int face) {
    const auto centered = [&](int at) {
        return static_cast<float>(2 * at + 1) / static_cast<float>(extent.width) - 1;
    };
    const float s = centered(x);
    const float t = centered(y);
    const float up = (face == 2 ? 1 : face == 3 ? -1 : -t) / std::sqrt(1 + s * s + t * t);
    constexpr Texel horizon{0.8F, 0.82F, 0.85F, 1};
    const Texel far = up > 0 ? Texel{0.35F, 0.5F, 0.72F, 1} : Texel{0.27F, 0.26F, 0.25F, 1};
    const float share = 1 - std::exp(up > 0 ? -3 * up : 10 * up);
    Texel texel{};
    for (size_t at = 0; at < texel.size(); ++at) texel[at] = std::lerp(horizon[at], far[at], share);
    return texel;
}

Texel texel_of(Look look, const TextureExtent& extent, int x, int y, int layer) {
    switch (look) {
        case Look::noise: return noise_texel(extent, x, y, layer);
        case Look::bayer: return bayer_texel(x, y);
        case Look::font: return font_texel(x, y);
        case Look::sky: return sky_texel(extent, x, y, layer);
        default: return pattern_texel(extent, x, y);
    }
}

StandIn drawn_stand_in(const SiteFile& file, TextureShape shape, PictureUse use) {
    const TextureExtent extent{shape, file.width, file.height,
                               shape == TextureShape::volume ? file.width : 1};
    const int components = file.is_red ? 1 : 4;
    const auto draw = [extent, components, look = file.look] {
        HostArray texels(DType::float32,
                         {extent.layers(), extent.height, extent.width, components});
        float* next = texels.values<float>().data();
        for (int row = 0; row < extent.layers() * extent.height; ++row) {
            for (int x = 0; x < extent.width; ++x) {
                const Texel texel =
                    texel_of(look, extent, x, row % extent.height, row / extent.height);
                next = std::copy_n(texel.begin(), components, next);
            }
        }
        return texels;
    };
    constexpr std::array descriptions{"a grey pattern", "noise", "a Bayer matrix", "a plain font",
                                      "a plain sky"};
    return {
        still_media(extent, file.is_red ? ChannelMedia::Format::red : ChannelMedia::Format::rgba,
                    use, draw),
        descriptions.at(static_cast<size_t>(file.look))};
}

/// Pink noise and a hum, under two drum beats a second. Silence would leave a visualizer black.
float beat_sample(int64_t index) {
    const double time = static_cast<double>(index) / audio_sample_rate;
    const auto tone = [time](double hertz) {
        return std::sin(2 * std::numbers::pi * hertz * time);
    };
    const double beat = std::exp(-4 * (2 * time - std::floor(2 * time)));
    double noise = 0;
    for (int octave = 0; octave < 8; ++octave)
        noise += random_level(index >> octave, 0, octave) - 0.5;
    return static_cast<float>(0.04 * (1 + beat) * noise + 0.25 * beat * tone(55) + 0.1 * tone(220));
}

}  // namespace

StandIn stand_in_for(const ProjectChannel& channel) {
    const SiteFile* known = site_file_named(channel.path);
    const auto known_or = [known](const SiteFile& usual) {
        return known != nullptr && known->look == usual.look ? *known : usual;
    };
    const PictureUse use{channel.vflip, channel.srgb};
    const SiteFile photo{"", Look::pattern, 512, 512};
    switch (channel.kind) {
        case ChannelKind::picture:
            return drawn_stand_in(known != nullptr ? *known : photo, TextureShape::flat, use);
        case ChannelKind::cube_map:
            return drawn_stand_in(known_or({"", Look::sky, 256, 256}), TextureShape::cube, use);
        case ChannelKind::volume:
            return drawn_stand_in({"", Look::noise, 32, 32, is_red_on_site(channel.path)},
                                  TextureShape::volume, {});
        case ChannelKind::audio:
        case ChannelKind::microphone: return {synthetic_audio_media(beat_sample), "a plain beat"};
        default: break;
    }
    StandIn film = drawn_stand_in({"", Look::pattern, 640, 360}, TextureShape::flat, use);
    if (channel.kind == ChannelKind::video) film.media.duration = ChannelMedia::endless;
    return film;
}

bool is_red_on_site(const std::string& path) {
    constexpr size_t hash_length = 64;
    const SiteFile* known = site_file_named(path);
    // A user's own file may well be named tex10.png.
    return known != nullptr && known->is_red &&
           std::filesystem::path(path).stem().native().size() == hash_length;
}

}  // namespace runnel
