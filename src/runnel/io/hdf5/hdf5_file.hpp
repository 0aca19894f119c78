#pragma once

#include "runnel/io/arrays/array_output.hpp"
#include "runnel/io/arrays/stored_array.hpp"

// HDF5 files of named arrays, among them netCDF-4's and those of MATLAB 7.3. Only `stage_hdf5`
// names the file in its errors; the others leave that to `naming_file`.

namespace runnel {

/// Whether the file is one that `stage_hdf5` writes.
bool names_hdf5(const std::filesystem::path& path);
/// A dataset's path without needless slashes: "run/u" for "/run//u".
std::string hdf5_path(std::string_view name);

/// An empty `name` takes the file's only dataset, or else the `preferred` one.
StoredArray open_hdf5(const std::filesystem::path& path, const std::string& name,
                      const std::string& preferred);

/// Refuses an existing file to which these arrays could not be added, and names that clash.
void check_hdf5(const std::filesystem::path& path, const std::vector<ArrayOutput>& outputs);

/// Writes a file with these arrays, and with all else that the file `base` holds, if it exists.
PendingFile stage_hdf5(const std::filesystem::path& path, const std::vector<ArrayOutput>& outputs,
                       const std::filesystem::path& base, Communicator* ranks);

}  // namespace runnel
