#pragma once

#include <filesystem>
#include <string>

// A GIF's comment block, which ffmpeg neither writes nor reads.

namespace runnel {

/// Puts the comment last in a finished GIF. False if it could not be written.
bool append_gif_comment(const std::filesystem::path& path, std::string_view comment);
/// The comment that `append_gif_comment` wrote; empty if there is none.
std::string last_gif_comment(const std::filesystem::path& path);

}  // namespace runnel
