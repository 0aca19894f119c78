#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "runnel/io/tables/table_rows.hpp"

namespace runnel {

/// How a table is written, as told by its first rows.
struct TableLayout {
    /// ' ' stands for any run of blanks and tabs.
    char separator = ',';
    HashRows hash_rows;
    int64_t first_data_line = 0;
    int64_t last_data_line = INT64_MAX;
    /// In a table of one column, a blank line below this one and above more data is an empty cell.
    int64_t top_line = 0;
    int64_t columns = 0;
    /// The line that the number of columns was taken from, for messages.
    int64_t model_line = 0;
    /// The header's name for each column. Empty if there is no header.
    std::vector<std::string> names;
    std::vector<std::string> notes;
};

TableLayout find_table_layout(std::istream& input);

}  // namespace runnel
