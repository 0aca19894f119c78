#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "runnel/io/streams/text_reader.hpp"

namespace runnel {

enum class CellKind {
    number,
    garbled,  ///< Digits that spell no plain number: "1,234.5", "1 234".
    missing,  ///< A mark for no value: "NA", "#DIV/0!", "<0.1".
    text,
};

struct Cell {
    int64_t line = 0;
    int64_t column = 0;
    /// The cell without quotes and padding. It is valid until the next cell is read.
    std::string_view text;
    CellKind kind = CellKind::text;
    double value = 0;
    bool is_quoted = false;
};

struct Row {
    int64_t line = 0;
    /// The number of cells, including empty ones at the end.
    int64_t cells = 0;
    /// The number of cells up to the last that is not empty.
    int64_t filled = 0;
    bool has_open_quote = false;
    /// The last line before this row that has neither a cell nor a comment, or 0.
    int64_t blank_line_above = 0;
};

/// The lines on which a leading '#' starts a row's label, as in "#ff0000,255,0", not a comment.
struct HashRows {
    int64_t first_line = INT64_MAX;
    /// How many cells a row has, or 0 if that is not known.
    int64_t cells = 0;

    bool are_read() const { return first_line != INT64_MAX; }
};

CellKind kind_of_cell(std::string_view text);

/// Respells decimal commas, Fortran's exponents and typographic signs and spaces.
std::string with_plain_spelling(std::string_view text);
/// parse_number() that also takes a decimal comma, or Fortran's D for the exponent.
std::optional<double> parse_typed_number(std::string_view text);

/// Splits a line at blanks, semicolons, and commas that are not decimal marks.
std::vector<std::string_view> loose_cells(std::string_view line);

/// Splits text into rows and cells. It holds one cell at a time, however long a row is.
class RowReader {
public:
    using CellVisitor = std::function<void(const Cell&)>;

    /// A `separator` of ' ' stands for any run of blanks and tabs.
    RowReader(std::istream& input, char separator, const HashRows& hash_rows = {})
        : text_(input), separator_(separator), hash_rows_(hash_rows) {}

    /// Visits the non-empty cells of the next row that has any.
    std::optional<Row> next(const CellVisitor& visit);

    /// By default, a cell that is too long for a number is cut short.
    void keep_whole_cells() { max_cell_length_ = SIZE_MAX; }
    /// Reads the comment on this line as a row. Other comments are skipped.
    void uncomment(int64_t line) { uncommented_line_ = line; }
    /// The line of the comment most recently skipped, or 0.
    int64_t last_comment_line() const { return last_comment_line_; }

private:
    bool is_padding(int byte) const;
    bool ends_cell(int byte) const;
    void append(int byte);
    int read_quoted(Row& row);
    int read_cell(Row& row);
    int skip_comment(int byte, const Row& row);
    std::optional<Row> read_hash_row(int64_t line, const CellVisitor& visit) const;

    TextReader text_;
    char separator_;
    HashRows hash_rows_;
    std::string cell_;
    bool is_quoted_ = false;
    /// The line just read, if it starts with '#' and may be a row.
    std::string hash_line_;
    bool starts_with_hash_label_ = false;
    bool has_comment_ = false;
    /// Cells are cut to this length, which is more than any double written out in full.
    size_t max_cell_length_ = 2000;
    int64_t uncommented_line_ = 0;
    int64_t last_comment_line_ = 0;
    int64_t last_blank_line_ = 0;
};

}  // namespace runnel
