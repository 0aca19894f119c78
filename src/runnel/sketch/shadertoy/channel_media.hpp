#pragma once

#include <filesystem>
#include <functional>
#include <limits>

#include "runnel/core/host_array.hpp"
#include "runnel/glsl/pipeline.hpp"

namespace runnel {

/// What a channel samples, other than a field. Its texels follow from its time alone, so they are
/// no part of the state, and rewinding or resuming finds them again.
struct ChannelMedia {
    enum class Format { red, rgba, rgba_bytes };
    /// The texels at a time in seconds, as `gl::Image::write` takes them, or null if they are those
    /// of the call before. They last until the next call.
    using Player = std::function<const HostArray*(double time)>;

    static constexpr double endless = std::numeric_limits<double>::infinity();

    TextureExtent extent;
    Format format = Format::rgba;
    /// The seconds after which it loops. 0 if it has no time.
    double duration = 0;
    /// Each user of the media opens a player of its own, so threads can share the media.
    std::function<Player()> open;

    /// `iChannelTime` at a shader's time.
    double time_at(double shader_time) const;
};

/// How a picture's rows and colors reach the shader; see `ProjectChannel`.
struct PictureUse {
    bool vflip = false;
    bool srgb = false;
};

/// Media that never changes. `make` is called only if a shader samples it, and gives floats, layer
/// by layer, each from its top row, with one component or four.
ChannelMedia still_media(const TextureExtent& extent, ChannelMedia::Format format, PictureUse use,
                         std::function<HostArray()> make);

/// A PNG or JPEG file as height by width by 4 floats. `path` is for messages.
HostArray decode_picture(const std::string& bytes, const std::string& path);
/// Six decoded pictures, in the order of a cube's layers.
ChannelMedia cube_map_media(const std::vector<HostArray>& faces, PictureUse use);
/// The site's .bin file, or an .npy of z by y by x, perhaps with up to 4 components.
ChannelMedia volume_media(const std::string& bytes, const std::string& path);
ChannelMedia video_media(const std::filesystem::path& path, bool vflip);

}  // namespace runnel
