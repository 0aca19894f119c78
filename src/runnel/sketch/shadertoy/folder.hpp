#pragma once

#include "runnel/sketch/shadertoy/project.hpp"

// A shader folder has a file for each pass, and a manifest with the title and the channels. These
// are its names, and the writing of the manifest. load/read_shader_folder.hpp reads it.

namespace runnel {

constexpr std::string_view shader_manifest_name = "shader.toml";
constexpr int shader_folder_format = 1;

struct FolderPass {
    ProjectPass::Kind kind;
    /// The name of its table in the manifest, and of its file without ".glsl".
    std::string name;
    std::string title;

    std::string file() const { return name + ".glsl"; }
    bool is_buffer() const { return name.starts_with("buffer_"); }
};

/// Every kind of pass, in the order of the editor's tabs.
const std::vector<FolderPass>& folder_passes();
const FolderPass& folder_pass(ProjectPass::Kind kind);
/// The pass that a file of this name holds; null if there is none.
const FolderPass* folder_pass_in(std::string_view file_name);
/// Null if the project has no such pass.
const ProjectPass* pass_of_kind(const ShaderProject& project, ProjectPass::Kind kind);
/// The pass that draws what the channel holds, if one does.
std::optional<ProjectPass::Kind> drawing_pass_of(const ProjectChannel& channel);

/// "iChannel0" for 0.
std::string channel_key(size_t index);
/// The sources that are not files, such as "buffer_a" and "keyboard".
std::vector<std::string> named_sources();
/// The values of a channel's `type`, `filter` and `wrap`. The last two follow the order of
/// `TextureSampling`'s values.
const std::vector<std::pair<std::string, ChannelKind>>& media_types();
inline const std::vector<std::string> channel_filters{"nearest", "linear", "mipmap"};
inline const std::vector<std::string> channel_wraps{"clamp", "repeat"};

bool is_media(ChannelKind kind);
/// A channel with the sampler that its kind has unless the manifest says otherwise.
ProjectChannel default_channel(ChannelKind kind, std::string path = {});
/// The channel for one of `named_sources`, or for a file by its extension; otherwise nothing.
std::optional<ProjectChannel> channel_of_source(const std::string& source);
/// The name or the path that the manifest has for the channel.
std::string source_of_channel(const ProjectChannel& channel);

/// A channel's keys with their values as TOML: `source`, and those that differ from its defaults.
std::vector<std::pair<std::string, std::string>> channel_entries(const ProjectChannel& channel);
/// The same as one TOML value: the source alone, or an inline table.
std::string channel_toml(const ProjectChannel& channel);
std::string shader_manifest_text(const ShaderProject& project);

}  // namespace runnel
