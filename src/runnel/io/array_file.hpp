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
    /// The property of atoms to take if no columns are named.
    std::string atom_property = "pos";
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
    bool is_16_bit_picture = false;
};

/// What goes into a file beside the values, where its format has room for it.
struct SaveOptions {
    /// As in `LoadedArray`.
    std::map<std::string, std::string> params;
    std::vector<std::string> labels;
    /// What the values of atoms are.
    std::string atom_property = "pos";
    /// A PNG gets 16 bits, unless its path asks for 8.
    bool prefers_16_bits = false;
    /// Outputs that will be committed before this one. An .npz keeps the arrays that they put in
    /// it.
    std::span<const PendingFile> staged;
};

/// A path to write, split at the colon after its extension.
struct OutputTarget {
    std::filesystem::path file;
    /// "a.npz:NAME" names the array in the archive, or else this is empty.
    std::string array;
    /// "a.png:16" asks for the bits of a sample, or else this is 0.
    int bits = 0;
};

/// Reads `source`, a path whose extension chooses the format. That of a table or of atoms may be
/// followed by the columns to take, "bodies.csv:x,y,z", and that of an .npz by an array's name.
LoadedArray load_array(const std::string& source, const LoadOptions& options = {});

/// The same with the header's names and every cell's text, if `source` is a table.
std::optional<Table> load_table(const std::string& source, TableRequest request);

OutputTarget output_target(const std::filesystem::path& path);
/// Adds ":NAME" to the path of an .npz that names no array.
std::string with_array_name(const std::string& path, const std::string& name);

/// Refuses, before any work is done, a path that is unwritable or has no known format.
void check_output(const std::filesystem::path& path);
/// Also refuses a format that cannot hold such an array.
void check_output(const std::filesystem::path& path, DType dtype, const Shape& shape);

bool names_table(const std::filesystem::path& path);
/// What divides the columns of a table written to `path`. Refuses the other formats.
char table_separator(const std::filesystem::path& path);

/// Writes the array in the format of the extension. It appears at `path` on `commit`.
PendingFile stage_array(const std::filesystem::path& path, const HostArray& array,
                        const SaveOptions& options = {});

/// Writes 8-bit pixels as PNG or JPEG: uint32, height by width, red in the lowest byte, opaque.
PendingFile stage_picture(const std::filesystem::path& path, const HostArray& pixels);
/// Refuses a path that `stage_picture` could not write.
void check_picture_output(const std::filesystem::path& path);

}  // namespace runnel
