#pragma once

#include "runnel/io/tables/table.hpp"
#include "runnel/io/tables/table_layout.hpp"

namespace runnel {

/// For each column of the file, its place in the result, or `left_out`.
using ColumnPlaces = std::vector<int32_t>;
inline constexpr int32_t left_out = -1;

/// Chooses the columns to read, given which of them hold numbers. Adds to the layout's notes.
ColumnPlaces place_columns(TableLayout& layout, const std::vector<bool>& numeric,
                           const TableRequest& request);

/// A column's number and name for messages: "3 ('mass')".
std::string describe_column(const TableLayout& layout, int64_t column);

}  // namespace runnel
