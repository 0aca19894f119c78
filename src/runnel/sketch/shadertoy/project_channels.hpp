#pragma once

#include "runnel/sketch/shadertoy/channel_media.hpp"
#include "runnel/sketch/shadertoy/project.hpp"

namespace runnel {

constexpr const char* shadertoy_cube = "cube_a";
/// The param for the side of Cube A's faces.
constexpr const char* cube_size_param = "cube_size";

/// "buffer_a" for 0.
std::string buffer_field(int index);
/// The shape of Cube A's field. It adds the param that this names, if the sketch lacks it.
std::vector<Formula> cube_field_shape(Sketch& sketch);

/// Gives a sketch what its passes' channels need: fields, media, stand-ins and notes.
class ChannelBinder {
public:
    /// `sketch` and `read` must outlive the binder. Media is looked for in `folder`.
    ChannelBinder(Sketch& sketch, std::string folder, const FileReader& read)
        : sketch_(sketch), folder_(std::move(folder)), read_(read) {}

    /// The `iChannel` of this index, for a pass with this code and origin. Damaged media is an
    /// error if the code samples it, and otherwise a note.
    Channel bind(const ProjectChannel& channel, size_t index, const SourceText& code,
                 const Origin& origin);

private:
    void bind_media(const ProjectChannel& channel, Channel& bound);
    /// The path of one of the channel's files; nothing if it is absent.
    std::optional<std::string> locate(const ProjectChannel& channel, const std::string& file) const;
    std::string picture_field(const ProjectChannel& channel, const std::string& path);
    ChannelMedia load(const ProjectChannel& channel, const std::vector<std::string>& paths);
    ChannelMedia stand_in(const ProjectChannel& channel, const std::string& absent_file);

    Sketch& sketch_;
    std::string folder_;
    const FileReader& read_;
    /// The pass and channel that are being bound, for messages.
    std::string place_;
    bool is_sampled_ = false;
    /// Fields, by the path that the project names.
    std::map<std::string, std::string> pictures_;
    /// The media so far, by its kind, path and use.
    std::map<std::tuple<ChannelKind, std::string, bool, bool>, std::shared_ptr<const ChannelMedia>>
        media_;
};

}  // namespace runnel
