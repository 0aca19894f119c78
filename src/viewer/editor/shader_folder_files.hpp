#pragma once

#include <filesystem>

#include "viewer/editor/shader_changes.hpp"

// Changes to a shader folder on disk. None of them replaces a file other than the manifest.

namespace runnel::viewer {

/// Writes the starting code of a pass, unless it has a file already.
void create_pass_file(const std::filesystem::path& folder, ProjectPass::Kind pass);

/// Rewrites one channel in the manifest, and returns it. A buffer that it now names is created.
ProjectChannel rewrite_channel(const std::filesystem::path& folder, ChannelSlot slot,
                               const std::function<void(ProjectChannel&)>& edit);

/// The channel that a file would be, with the file's own path. Refuses what is not media.
ProjectChannel channel_of_media(const std::string& file, bool is_cube_map);

/// Copies the files of that channel into the folder, unless they are there, and binds them. The
/// slot keeps its sampler if it held media of the same kind.
ProjectChannel import_media(const std::filesystem::path& folder, ChannelSlot slot,
                            const ProjectChannel& media);

}  // namespace runnel::viewer
