#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

#include "runnel/core/host_array.hpp"

namespace runnel {

struct TableRequest {
    DType dtype = DType::float64;
    /// Columns to take, in this order: names in any letter case, or numbers from 1.
    std::vector<std::string> columns;
    /// The columns to take if `columns` is empty and the header has them all. The default is every
    /// numeric column.
    std::vector<std::string> preferred_columns;
    /// Also gives every cell as text. A header must then have all of `preferred_columns`.
    bool keeps_text = false;
};

/// The cells of all columns. Decimal commas have become points.
struct TableText {
    /// The header's name for each column. Empty if there is no header.
    std::vector<std::string> names;
    /// For each column, its place in the table's values, or -1.
    std::vector<int32_t> places;
    /// The line of the file that each row is on.
    std::vector<int64_t> lines;
    std::string characters;
    /// Where each cell starts in `characters`, and then the end.
    std::vector<size_t> starts{0};

    std::string cell(int64_t row, size_t column) const;
};

struct Table {
    /// Rows by columns.
    HostArray values;
    /// The header's name for each column of `values`, or none if there is no header.
    std::vector<std::string> names;
    /// Things the user should be told, such as text columns that were left out.
    std::vector<std::string> notes;
    TableText text;
};

/// Reads the numbers of a text table, whichever separator it uses.
Table read_table(const std::filesystem::path& path, const TableRequest& request = {});

/// Writes a real array of up to two axes, in the shortest text that reads back the same.
void write_table(std::ostream& output, const HostArray& array, char separator);

}  // namespace runnel
