#include "viewer/editor/shader_folder_files.hpp"

#include <algorithm>

#include "runnel/io/array_file.hpp"
#include "runnel/io/streams/file.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/load/read_data.hpp"
#include "runnel/sketch/load/read_shader_folder.hpp"
#include "runnel/sketch/shadertoy/folder.hpp"
#include "runnel/sketch/shadertoy/folder_edit.hpp"

namespace runnel::viewer {
namespace {

namespace fs = std::filesystem;

bool is_copy_of(const fs::path& copy, const fs::path& file) {
    std::error_code ignored;
    return fs::is_regular_file(fs::symlink_status(copy, ignored)) && same_bytes(copy, file);
}

/// The media under its own name, or a numbered one, at which the folder has no other file.
ProjectChannel named_for_folder(const fs::path& folder, const ProjectChannel& media) {
    const fs::path file = media.path;
    const std::vector<std::string> sources = channel_files(media);
    ProjectChannel named = media;
    for (int copy = 1;; ++copy) {
        named.path = file.stem().string() + (copy > 1 ? format_text("-{}", copy) : "") +
                     file.extension().string();
        const auto is_free = [&](const std::string& name, const std::string& source) {
            return !is_taken(folder / name) || is_copy_of(folder / name, source);
        };
        if (std::ranges::equal(channel_files(named), sources, is_free)) return named;
    }
}

}  // namespace

void create_pass_file(const fs::path& folder, ProjectPass::Kind pass) {
    const FolderPass& named = folder_pass(pass);
    if (is_taken(folder / named.file())) return;
    const std::string start =
        format_text("assets/new-passes/{}.glsl", named.is_buffer() ? "buffer" : named.name);
    PendingFile(folder / named.file(), [&](std::ostream& out) {
        out << read_embedded(start).value_or("");
    }).commit();
}

ProjectChannel rewrite_channel(const fs::path& folder, ChannelSlot slot,
                               const std::function<void(ProjectChannel&)>& edit) {
    const std::string path = (folder / shader_manifest_name).lexically_normal();
    const std::string before = read_file(path);
    const auto pass_with = [&](const std::string& manifest) {
        const auto read = read_shader_folder(path, [&](const std::string& file) {
            return file == path ? std::optional(manifest) : read_if_present(file);
        });
        const ProjectPass* pass = read ? pass_of_kind(read->project, slot.pass) : nullptr;
        if (pass == nullptr)
            throw_input_error("{} has no {} pass", folder.string(), folder_pass(slot.pass).title);
        return *pass;
    };
    ProjectPass pass = pass_with(before);
    ProjectChannel& channel = pass.channels.at(slot.index);
    edit(channel);
    const std::string after = manifest_with_channel(before, pass, slot.index);
    // This refuses a file name that is not UTF-8, which TOML cannot hold.
    pass_with(after);
    PendingFile manifest(path, [&](std::ostream& out) { out << after; });
    if (const auto drawing = drawing_pass_of(channel)) create_pass_file(folder, *drawing);
    manifest.commit();
    return channel;
}

ProjectChannel channel_of_media(const std::string& file, bool is_cube_map) {
    const ChannelKind kind = media_kind_of(file);
    if (kind == ChannelKind::none)
        throw_input_error("{} is not a picture, volume, video or sound, by its extension", file);
    if (is_cube_map && kind != ChannelKind::picture)
        throw_input_error("{} is not a picture, as the faces of a cube map are", file);
    ProjectChannel media =
        default_channel(is_cube_map ? ChannelKind::cube_map : kind, fs::absolute(file));
    for (const std::string& part : channel_files(media)) {
        std::error_code ignored;
        if (!fs::is_regular_file(part, ignored)) throw_input_error("cannot find {}", part);
        // A damaged picture is refused before the folder changes.
        if (kind == ChannelKind::picture) load_array(part);
    }
    return media;
}

ProjectChannel import_media(const fs::path& folder, ChannelSlot slot, const ProjectChannel& media) {
    const std::vector<std::string> sources = channel_files(media);
    ProjectChannel named = media;
    std::vector<PendingFile> copies;
    if (std::ranges::all_of(sources,
                            [&](const auto& file) { return lies_in_folder(file, folder); })) {
        named.path = real_path_of(media.path).lexically_relative(real_path_of(folder));
    } else {
        named = named_for_folder(folder, media);
        const std::vector<std::string> names = channel_files(named);
        for (size_t index = 0; index < names.size(); ++index) {
            if (is_taken(folder / names[index])) continue;
            copies.emplace_back(folder / names[index],
                                [&](std::ostream& out) { copy_file_into(sources[index], out); });
        }
    }
    ProjectChannel bound = rewrite_channel(folder, slot, [&](ProjectChannel& channel) {
        if (channel.kind != named.kind) channel = named;
        channel.path = named.path;
    });
    for (PendingFile& copy : copies) copy.commit();
    return bound;
}

}  // namespace runnel::viewer
