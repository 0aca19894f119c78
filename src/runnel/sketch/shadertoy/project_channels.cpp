#include "runnel/sketch/shadertoy/project_channels.hpp"

#include "runnel/core/named.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/shadertoy/audio_channel.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"
#include "runnel/sketch/shadertoy/stand_ins.hpp"

namespace runnel {
namespace {

constexpr double site_cube_size = 1024;

/// The places of a channel's file, the usual one first. None lies outside the folder.
std::vector<std::string> places_of_media(const std::string& file, const std::string& folder) {
    const std::filesystem::path inside =
        (std::filesystem::path("/") / file).lexically_normal().relative_path();
    if (!inside.has_filename() || file.find('\0') != std::string::npos) return {};
    std::vector<std::string> places{folder / inside, folder / inside.filename()};
    if (file.starts_with('/') || file.find("://") != std::string::npos)
        std::ranges::reverse(places);
    return places;
}

bool is_played(ChannelKind kind) {
    return kind == ChannelKind::video || kind == ChannelKind::audio;
}

}  // namespace

ChannelKind media_kind_of(std::string_view path) {
    const std::string extension = lower_case(std::filesystem::path(path).extension().string());
    if (extension.empty()) return ChannelKind::none;
    if (listed(".png .jpg .jpeg", extension)) return ChannelKind::picture;
    if (listed(".bin .npy", extension)) return ChannelKind::volume;
    if (listed(".mp4 .m4v .mov .mkv .webm .ogv .avi .gif", extension)) return ChannelKind::video;
    if (listed(".mp3 .wav .flac .ogg .oga .opus .m4a .aac .aif .aiff", extension))
        return ChannelKind::audio;
    return ChannelKind::none;
}

std::vector<std::string> channel_files(const ProjectChannel& channel) {
    const ChannelKind kind = channel.kind;
    const bool has_files = kind == ChannelKind::picture || kind == ChannelKind::cube_map ||
                           kind == ChannelKind::volume || is_played(kind);
    if (!has_files || channel.path.empty()) return {};
    std::vector<std::string> files{channel.path};
    const std::string extension = std::filesystem::path(channel.path).extension();
    const std::string stem = channel.path.substr(0, channel.path.size() - extension.size());
    for (int face = 1; face < 6 && kind == ChannelKind::cube_map; ++face)
        files.push_back(format_text("{}_{}{}", stem, face, extension));
    return files;
}

std::optional<std::string> find_media(const std::string& file, const std::string& folder) {
    for (const std::string& place : places_of_media(file, folder)) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(place, ignored)) return place;
    }
    return std::nullopt;
}

std::string buffer_field(int index) {
    return format_text("buffer_{}", static_cast<char>('a' + index));
}

std::vector<Formula> cube_field_shape(Sketch& sketch) {
    if (find_named(sketch.params, cube_size_param) == nullptr)
        add_size_param(sketch, cube_size_param, site_cube_size);
    return {Formula::parse(format_text("6 * {}", cube_size_param)),
            Formula::parse(cube_size_param)};
}

Channel ChannelBinder::bind(const ProjectChannel& channel, size_t index, const SourceText& code,
                            const Origin& origin) {
    Channel bound{.sampling = channel.sampling};
    if (channel.kind == ChannelKind::none) return bound;
    if (channel.kind == ChannelKind::buffer) {
        bound.field = buffer_field(channel.buffer);
    } else if (channel.kind == ChannelKind::cube_buffer) {
        bound.field = shadertoy_cube;
        bound.is_cube = true;
    } else if (channel.kind == ChannelKind::keyboard) {
        if (find_named(sketch_.fields, shadertoy_keyboard) == nullptr)
            add_shadertoy_field(sketch_, shadertoy_keyboard, {3, 256}, "float");
        bound.field = sketch_.controls.keyboard_field = shadertoy_keyboard;
        bound.upright = false;
    } else {
        const std::string uniform = format_text("iChannel{}", index);
        place_ = format_text("{}: {}", origin.file, uniform);
        is_sampled_ = mentions_name(code, uniform);
        try {
            bind_media(channel, bound);
        } catch (const InputError& error) {
            if (is_sampled_) throw_input_error("{}: {}", place_, error.what());
            sketch_.notes.push_back(
                format_text("{}: {}; the code does not read it", place_, error.what()));
        }
    }
    return bound;
}

void ChannelBinder::bind_media(const ProjectChannel& channel, Channel& bound) {
    bound.upright = channel.vflip;
    bound.srgb = channel.srgb;
    const std::tuple key{channel.kind, channel.path, channel.vflip, channel.srgb};
    if (media_.contains(key)) {
        bound.media = media_.at(key);
        return;
    }
    const std::vector<std::string> files = channel_files(channel);
    std::vector<std::string> paths;
    for (const std::string& file : files) {
        const std::optional<std::string> path = locate(channel, file);
        if (!path) break;
        paths.push_back(*path);
    }
    const bool is_whole = !files.empty() && paths.size() == files.size();
    if (is_whole && channel.kind == ChannelKind::picture) {
        bound.field = picture_field(channel, paths.front());
        return;
    }
    bound.media = std::make_shared<const ChannelMedia>(
        is_whole ? load(channel, paths)
                 : stand_in(channel, files.empty() ? "" : files[paths.size()]));
    media_.emplace(key, bound.media);
}

std::optional<std::string> ChannelBinder::locate(const ProjectChannel& channel,
                                                 const std::string& file) const {
    std::optional<std::string> on_disk = find_media(file, folder_);
    if (on_disk && is_played(channel.kind)) return on_disk;
    // Asking `read` for an absent file has it watched, but also counts it in the sketch's digest,
    // which checkpoints compare. Music that is only there to be heard stays out of that.
    if (!on_disk && !is_sampled_ && channel.kind != ChannelKind::picture) return std::nullopt;
    for (const std::string& place : places_of_media(file, folder_)) {
        if (read_(place)) return place;
    }
    return std::nullopt;
}

std::string ChannelBinder::picture_field(const ProjectChannel& channel, const std::string& path) {
    if (pictures_.contains(channel.path)) return pictures_.at(channel.path);
    HostArray picture = decode_picture(read_(path).value_or(""), path);
    const std::span<float> values = picture.values<float>();
    if (is_red_on_site(path)) {
        for (size_t red = 0; red < values.size(); red += 4) values[red + 1] = values[red + 2] = 0;
    }
    const std::string name = format_text("picture_{}", pictures_.size());
    const Shape& shape = picture.shape();
    add_shadertoy_field(sketch_, name,
                        {static_cast<double>(shape[0]), static_cast<double>(shape[1])});
    sketch_.inputs.emplace(name, LoadedArray{std::move(picture), Content::picture});
    return pictures_[channel.path] = name;
}

ChannelMedia ChannelBinder::load(const ProjectChannel& channel,
                                 const std::vector<std::string>& paths) {
    const std::string& path = paths.front();
    if (channel.kind == ChannelKind::volume) return volume_media(read_(path).value_or(""), path);
    if (channel.kind == ChannelKind::cube_map) {
        std::vector<HostArray> faces;
        faces.reserve(paths.size());
        for (const std::string& face : paths)
            faces.push_back(decode_picture(read_(face).value_or(""), face));
        return cube_map_media(faces, {channel.vflip, channel.srgb});
    }
    const std::filesystem::path real = real_path_of(path);
    if (*real.lexically_relative(real_path_of(folder_.empty() ? "." : folder_)).begin() == "..") {
        throw_input_error("{} leads outside the shader's folder; put that file in the link's place",
                          path);
    }
    return channel.kind == ChannelKind::video ? video_media(real, channel.vflip)
                                              : audio_media(real);
}

ChannelMedia ChannelBinder::stand_in(const ProjectChannel& channel,
                                     const std::string& absent_file) {
    StandIn made = stand_in_for(channel);
    const std::vector<std::string> places = places_of_media(absent_file, folder_);
    const char* reason = channel.kind == ChannelKind::webcam       ? "webcams are unsupported"
                         : channel.kind == ChannelKind::microphone ? "microphones are unsupported"
                                                                   : "its media is missing";
    sketch_.notes.push_back(format_text(
        "{}: {}, so {} stands in{}{}", place_, reason, made.description,
        places.empty() ? "" : "; save the file as ", places.empty() ? "" : places.front()));
    return std::move(made.media);
}

}  // namespace runnel
