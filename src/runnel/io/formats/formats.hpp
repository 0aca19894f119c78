#pragma once

#include <iosfwd>

#include "runnel/io/arrays/stored_array.hpp"

// The formats behind array_file.hpp, whose functions check shapes and name the file in errors.
// Tables and pictures have headers of their own.

namespace runnel {

StoredArray open_npy(const std::shared_ptr<std::istream>& input);
/// Writes the .npy header alone, without the elements.
void write_npy_start(std::ostream& output, const HostArray& array);
PendingFile stage_npy(const std::filesystem::path& path, const ArrayParts& values,
                      Communicator* ranks);

LoadedArray read_rle(std::istream& input, const LoadOptions& options);
/// An empty `rule` is left out.
void write_rle(std::ostream& output, const HostArray& cells, const std::string& rule);

/// Reads the named `columns` or properties of the last frame, or else those that `options` ask for.
/// The result's params have `box`, and also `box_y`, `box_z`, `box_angles` and `pbc` (as in "TTF")
/// where those differ from a periodic cube's.
LoadedArray read_xyz(std::istream& input, const LoadOptions& options,
                     const std::vector<std::string>& columns);

}  // namespace runnel
