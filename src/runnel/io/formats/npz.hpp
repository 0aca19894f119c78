#pragma once

#include "runnel/io/arrays/loaded_array.hpp"

// NumPy's .npz is a zip archive with a file NAME.npy for each array. These functions leave naming
// the archive in errors to `naming_file`.

namespace runnel {

/// An empty `name` takes the archive's only array.
LoadedArray read_npz(const std::filesystem::path& path, const std::string& name,
                     const LoadOptions& options);

/// Refuses an existing file whose arrays `write_npz` could not keep.
void check_npz_base(const std::filesystem::path& base);

/// Writes an archive to `path` with this array, and with the other arrays of the archive `base` if
/// that exists.
void write_npz(const std::filesystem::path& path, const std::string& name, const HostArray& array,
               const std::filesystem::path& base);

}  // namespace runnel
