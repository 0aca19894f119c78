#pragma once

#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::viewer {

/// Whether the sketch is a lone shader or an export, whose copy is a file and not a folder.
bool is_single_file(const SketchFiles& files);

struct SavedCopy {
    /// The name that loads the copy.
    std::string name;
    /// Where the copy of each of the sketch's files is.
    std::map<std::string, std::string> places;
};

/// Copies the sketch to `target` and overwrites nothing. `edits` has the unsaved bytes of files, by
/// path; those that lie in the sketch are written in place of what is on disk.
SavedCopy save_sketch_as(SketchFiles files, std::filesystem::path target,
                         const std::map<std::string, std::string>& edits);

}  // namespace runnel::viewer
