#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace runnel {

/// Adjacent columns of an XYZ file that share a name.
struct XyzProperty {
    /// The property's name, in lower case.
    std::string name;
    size_t first_column = 0;
    size_t columns = 1;
};

/// What the second line of a frame says.
struct XyzHeader {
    /// The columns that an extended XYZ title declares. Empty for plain XYZ.
    std::vector<XyzProperty> properties;
    /// The box and its periodicity, as the params that `read_xyz` describes.
    std::map<std::string, std::string> box;
    /// The title's words in lower case, if they may name the columns, as in "id type x y z".
    std::vector<std::string> column_names;
};

XyzHeader parse_xyz_header(std::string_view line);

}  // namespace runnel
