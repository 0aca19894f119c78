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
    /// It says that some axis is not periodic.
    bool has_open_axis = false;
};

XyzHeader parse_xyz_header(std::string_view line);

}  // namespace runnel
