#pragma once

#include "runnel/sketch/model/sketch.hpp"

// A Shadertoy shader as plain data: its tabs, and what is plugged into their channels. Exports and
// shader folders are both read into this, and it alone becomes a sketch.

namespace runnel {

enum class ChannelKind {
    none,
    buffer,
    cube_buffer,
    keyboard,
    picture,
    cube_map,
    volume,
    video,
    audio,
    webcam,
    microphone
};

struct ProjectChannel {
    ChannelKind kind = ChannelKind::none;
    /// For a buffer: 0 to 3, for Buffer A to D. It may be one that has no pass, and is then empty.
    int buffer = 0;
    /// For media: a file relative to the project's folder, or its place on the site, such as
    /// "/media/a/wood.jpg", or a stream's address. A cube map goes by its first face's file.
    std::string path;
    /// The filter and the wrap.
    TextureSampling sampling;
    /// The file's top row lies where y is 1. Only pictures, cube maps and videos heed it.
    bool vflip = true;
    bool srgb = false;
};

struct ProjectPass {
    enum class Kind { image, buffer_a, buffer_b, buffer_c, buffer_d, cube_a, common, sound };

    Kind kind = Kind::image;
    std::string code;
    /// Where the code starts, for errors and for `#include`.
    Origin origin;
    std::array<ProjectChannel, 4> channels;
};

struct ShaderProject {
    /// The file or folder that it was read from, which messages name.
    std::string path;
    /// If empty, the sketch takes its title from `path`.
    std::string title;
    std::string author;
    std::string description;
    /// At most one of each kind. Buffers run in this order, then Cube A, then Image.
    std::vector<ProjectPass> passes;
    /// Things to tell the user, which become the sketch's.
    std::vector<std::string> notes;
    /// The shader's page on the site, and its tags there.
    std::string url;
    std::vector<std::string> tags;
};

/// Parses the JSON that Shadertoy's site and its API give. `path` is for messages.
ShaderProject parse_shadertoy_export(std::string_view json, const std::string& path);

/// Media is looked for in `folder`, and what is absent gets a stand-in and a note. `read` reads
/// includes, pictures, cube maps and volumes. Videos and audio may be large, so they are not read
/// here, and must lie in the folder.
Sketch sketch_of_project(const ShaderProject& project, const std::string& folder,
                         const FileReader& read);

/// What a file is as a channel, by its extension: a picture, volume, video, audio, or none.
/// A cube map's faces are pictures; see `channel_files`.
ChannelKind media_kind_of(std::string_view path);

/// The names of a channel's files: none, or its path, or for a cube map those of its six faces,
/// which are name.jpg and name_1.jpg to name_5.jpg.
std::vector<std::string> channel_files(const ProjectChannel& channel);

/// Where one of `channel_files` is on disk. A place on the site is looked for by its name alone,
/// and then by its whole path, in `folder`. Nothing if the file is absent.
std::optional<std::string> find_media(const std::string& file, const std::string& folder);

}  // namespace runnel
