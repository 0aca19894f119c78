#pragma once

#include "runnel/io/arrays/loaded_array.hpp"
#include "runnel/io/tables/table.hpp"

namespace runnel {

struct StoredArray;

/// A path to write, split at the colon after its extension.
struct OutputTarget {
    std::filesystem::path file;
    /// The NAME of "a.npz:NAME", "a.h5:NAME" or "a.vtkhdf:NAME", or empty.
    std::string array;
    /// The bits per sample that "a.png:16" asks for, or 0.
    int bits = 0;
};

/// Reads `source`, a path whose extension chooses the format. That of a table or of atoms may be
/// followed by the columns to take, "bodies.csv:x,y,z", and that of an .npz, HDF5 or VTKHDF file by
/// an array's name.
LoadedArray load_array(const std::string& source, const LoadOptions& options = {});

/// Opens `source` without reading its values, if its format lets rows be read apart.
std::optional<StoredArray> open_stored(const std::string& source, const LoadOptions& options);

/// The file that `load_array` would open for this source.
std::filesystem::path file_of_source(const std::string& source);

/// load_array() with the header's names and every cell's text. Nothing if `source` is no table.
std::optional<Table> load_table(const std::string& source, TableRequest request);

/// Where an output's file name starts in its path. That is after the last slash, unless an array's
/// name has slashes too, as in "out/a.h5:run/u".
size_t file_name_start(const std::filesystem::path& path);
OutputTarget output_target(const std::filesystem::path& path);
/// Adds ":NAME" to the path of a file of named arrays, if it names none.
std::string with_array_name(const std::string& path, const std::string& name);

/// Refuses, before any work is done, a path that is unwritable or has no known format.
void check_output(const std::filesystem::path& path);
/// Also refuses a format that cannot hold such an array.
void check_output(const std::filesystem::path& path, DType dtype, const Shape& shape);

bool names_table(const std::filesystem::path& path);
/// The column separator for a table written to `path`. Throws for other formats.
char table_separator(const std::filesystem::path& path);

/// Writes the array in the format of the extension. It appears at `path` on `commit`.
PendingFile stage_array(const std::filesystem::path& path, const HostArray& array,
                        const SaveOptions& options = {});

/// Writes 8-bit pixels as PNG or JPEG: uint32, height by width, red in the lowest byte, opaque.
PendingFile stage_picture(const std::filesystem::path& path, const HostArray& pixels);
/// Refuses a path that `stage_picture` could not write.
void check_picture_output(const std::filesystem::path& path);

}  // namespace runnel
