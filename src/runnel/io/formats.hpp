#pragma once

#include <iosfwd>

#include "runnel/io/array_file.hpp"

// The formats behind array_file.hpp, whose functions check shapes and name the file in errors.
// Tables and pictures have headers of their own.

namespace runnel {

LoadedArray read_npy(std::istream& input, const LoadOptions& options);
void write_npy(std::ostream& output, const HostArray& array);

LoadedArray read_rle(std::istream& input, const LoadOptions& options);
/// An empty `rule` is left out.
void write_rle(std::ostream& output, const HostArray& cells, const std::string& rule);

/// The last frame's positions, or else the named `columns` or properties. It carries `box`, and
/// where they differ from a cube's, `box_y`, `box_z` and `box_angles`.
LoadedArray read_xyz(std::istream& input, const LoadOptions& options,
                     const std::vector<std::string>& columns);
void write_xyz(std::ostream& output, const HostArray& positions,
               const std::map<std::string, std::string>& params,
               const std::vector<std::string>& elements);

}  // namespace runnel
