#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace runnel {

/// Neighbouring columns of an XYZ file that share a name.
struct XyzProperty {
    /// In lower case.
    std::string name;
    size_t first_column = 0;
    size_t columns = 1;
};

/// What the second line of a frame says.
struct XyzHeader {
    /// Empty for plain XYZ.
    std::vector<XyzProperty> properties;
    /// See `read_xyz`.
    std::map<std::string, std::string> box;
    /// Its words in lower case, if they may be the names of the columns, as in "id type x y z".
    std::vector<std::string> column_names;
};

XyzHeader parse_xyz_header(std::string_view line);

}  // namespace runnel
