#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runnel/core/host_array.hpp"
#include "runnel/io/file.hpp"
#include "runnel/io/table.hpp"

namespace runnel {

/// What a file's values are, which decides how they fit a field.
enum class Content {
    array,    ///< .npy: the shape is exact.
    table,    ///< Rows by columns, always two axes.
    picture,  ///< 0..1; height by width, with a last axis of 3 or 4 for colour or alpha.
    pattern,  ///< .rle: height by width, to be centred in a larger grid.
    atoms,    ///< .xyz: a row for each atom.
};

struct LoadOptions {
    /// The type to convert to while reading. Without it, the nearest type to the file's own.
    std::optional<DType> dtype;
    /// Table columns to take, in this order, if the header has them all and `source` names none.
    /// A header with only some of them is refused, unless those are in their places already.
    std::vector<std::string> preferred_columns;
    /// Colour pictures become grey, height by width.
    bool grey = false;
};

struct LoadedArray {
    HostArray array;
    Content content = Content::array;
    /// Settings that the file carries, such as an RLE's "rule".
    std::map<std::string, std::string> params;
    /// Things to tell the user, such as text columns that were left out. Each names the file.
    std::vector<std::string> notes;
    /// A name for each row, such as an atom's element.
    std::vector<std::string> labels;
};

/// Reads `source`, a path whose extension chooses the format. That of a table or of atoms may be
/// followed by the columns to take: "bodies.csv:x,y,z".
LoadedArray load_array(const std::string& source, const LoadOptions& options = {});

/// The same with the header's names and every cell's text, if `source` is a table.
std::optional<Table> load_table(const std::string& source, TableRequest request);

/// Refuses, before any work is done, a path that is unwritable or has no known format.
void check_output(const std::filesystem::path& path);
/// Also refuses a format that cannot hold such an array.
void check_output(const std::filesystem::path& path, DType dtype, const Shape& shape);

bool names_table(const std::filesystem::path& path);
/// What divides the columns of a table written to `path`. Refuses the other formats.
char table_separator(const std::filesystem::path& path);

/// Writes the array in the format of the extension. It appears at `path` on `commit`.
/// `params` and `labels` go into formats that carry them.
PendingFile stage_array(const std::filesystem::path& path, const HostArray& array,
                        const std::map<std::string, std::string>& params = {},
                        const std::vector<std::string>& labels = {});

/// Writes 8-bit pixels as PNG or JPEG: uint32, height by width, red in the lowest byte, opaque.
PendingFile stage_picture(const std::filesystem::path& path, const HostArray& pixels);
/// Refuses a path that `stage_picture` could not write.
void check_picture_output(const std::filesystem::path& path);

}  // namespace runnel
