#pragma once

#include <filesystem>
#include <vector>

#include "runnel/io/streams/file.hpp"

namespace runnel::cli {

/// Refuses two outputs that would land in one file.
void require_distinct(const std::vector<std::filesystem::path>& paths);

/// Call it once everything is staged, so that a failure before then changes no file.
void commit_all(std::vector<PendingFile>& files);

}  // namespace runnel::cli
