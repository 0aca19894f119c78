#pragma once

#include <string>
#include <vector>

#include "runnel/io/tables/table_rows.hpp"

// A sample of a table's first rows, from which its layout is inferred.

namespace runnel {

/// Statistics of the cells of one row.
struct SampleRow {
    Row row;
    int64_t comment_above = 0;

    /// These describe the first cell that is not empty.
    int64_t first_column = -1;
    std::string first_text;
    CellKind first_kind = CellKind::missing;
    bool starts_quoted = false;

    int64_t words = 0;
    int64_t numbers = 0;
    /// How many of the numbers are plain digits, how many of those may be years, and how many have
    /// a decimal point.
    int64_t integers = 0;
    int64_t years = 0;
    int64_t pointed = 0;
    bool has_fraction = false;
    /// A cell other than the first is a number in quotes.
    bool has_quoted_number = false;
    bool has_comma_or_semicolon = false;

    double last_number = 0;
    /// The second number minus the first.
    double step = 0;
    bool is_monotonic = true;
    bool has_even_steps = true;
    /// The cells are 0, 1, 2, ..., as pandas names columns by default.
    bool counts_up = true;
    /// The row is a header whose names are numbers.
    bool is_numbered_header = false;

    bool is_data() const { return !is_numbered_header && (numbers > 0 || words == 0); }
    bool starts_with_text() const { return first_kind == CellKind::text; }
    void add(const Cell& cell);
};

/// The start of the file, split at one separator.
struct Sample {
    char separator = ',';
    HashRows hash_rows;
    std::vector<SampleRow> rows;
    int64_t numbers = 0;
    int64_t rows_with_numbers = 0;
};

Sample take_sample(std::istream& input, char separator, const HashRows& hash_rows,
                   int64_t last_line = INT64_MAX);
/// Samples the file with the separator that yields the most numbers.
Sample best_sample(std::istream& input, const HashRows& hash_rows);

/// The text of each cell on one line, up to the last that is not empty. A leading '#' is dropped.
std::vector<std::string> cells_on_line(std::istream& input, char separator, int64_t line);

}  // namespace runnel
