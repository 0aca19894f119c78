#pragma once

#include <iosfwd>

#include "runnel/io/arrays/loaded_array.hpp"

// The formats behind array_file.hpp, whose functions check shapes and name the file in errors.
// Tables and pictures have headers of their own.

namespace runnel {

LoadedArray read_npy(std::istream& input, const LoadOptions& options);
/// Writes the .npy header alone, without the elements.
void write_npy_start(std::ostream& output, const HostArray& array);
void write_npy(std::ostream& output, const HostArray& array);

LoadedArray read_rle(std::istream& input, const LoadOptions& options);
/// An empty `rule` is left out.
void write_rle(std::ostream& output, const HostArray& cells, const std::string& rule);

/// Reads the named `columns` or properties of the last frame, or else those that `options` ask for.
/// The result's params have `box`, and also `box_y`, `box_z`, `box_angles` and `pbc` (as in "TTF")
/// where those differ from a periodic cube's.
LoadedArray read_xyz(std::istream& input, const LoadOptions& options,
                     const std::vector<std::string>& columns);
/// Writes one frame. A trajectory is a sequence of such frames.
void write_xyz(std::ostream& output, const HostArray& vectors, const SaveOptions& options);

}  // namespace runnel
