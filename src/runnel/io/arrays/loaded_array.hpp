#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runnel/io/arrays/array_parts.hpp"
#include "runnel/io/streams/file.hpp"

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
    /// The dtype to convert to while reading. The default is the file's own.
    std::optional<DType> dtype;
    /// Table columns to take, in this order, if the header has them all and `source` names none.
    /// A header with only some of them is refused, unless those are in their places already.
    std::vector<std::string> preferred_columns;
    /// Converts a color picture to grey, height by width.
    bool grey = false;
    /// The property of atoms to take if no columns are named.
    std::string atom_property = "pos";
    /// The name of the field that is being loaded. An HDF5 file's array of that name, or an XYZ
    /// file's property of that name and width, is taken if `source` names none.
    std::string field_name;
    int field_components = 1;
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
    /// Stands in place of `array` if several ranks each read their own rows.
    std::optional<UnreadArray> unread;
};

/// Metadata to save with the values, where the format has room for it.
struct SaveOptions {
    /// Settings and row labels, as `LoadedArray` has them.
    std::map<std::string, std::string> params;
    std::vector<std::string> labels;
    /// The name of the property that an .xyz file's values are saved as.
    std::string atom_property = "pos";
    /// A PNG gets 16 bits, unless its path asks for 8.
    bool prefers_16_bits = false;
    /// Outputs to be committed before this one. An .npz keeps the arrays that they add to it.
    std::span<const PendingFile> staged;
};

}  // namespace runnel
