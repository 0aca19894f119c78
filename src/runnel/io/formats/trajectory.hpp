#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <optional>
#include <string>

// A trajectory is an XYZ file of many frames, each with `step=N` in its title.

namespace runnel {

bool names_xyz(const std::filesystem::path& path);

/// Adds `step=N` to the title of a one-frame XYZ text.
std::string trajectory_frame(std::string xyz, int64_t step);

/// Reads past the next frame, and returns its step. Nothing if the input ends first, or if the
/// frame has no step or another number of atoms. Without `atoms`, it may have any number.
std::optional<int64_t> skip_trajectory_frame(std::istream& input, std::optional<int64_t> atoms);

}  // namespace runnel
