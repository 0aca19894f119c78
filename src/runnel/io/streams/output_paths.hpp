#pragma once

#include <filesystem>
#include <string>

namespace runnel {

/// The absolute path of the file that writing to `path` replaces or creates, with no link in it.
std::filesystem::path real_path_of(const std::filesystem::path& path);

/// Whether the two name one file, which need not exist, through any kind of link.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether both files can be read and hold the same bytes.
bool same_bytes(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether anything has this name, even a link that leads nowhere.
bool is_taken(const std::filesystem::path& path);

/// Whether there is a file at `path` with something in it.
bool has_contents(const std::filesystem::path& path);

/// Renames `a.csv` to the first free name of `a.old-1.csv`, `a.old-2.csv` and so on. Returns a note
/// for the user, which gives the `reason`.
std::string move_aside(const std::filesystem::path& path, std::string_view reason);

}  // namespace runnel
