#include "runnel/io/tables/table.hpp"

#include <array>

#include "runnel/core/text.hpp"
#include "runnel/io/arrays/array_builder.hpp"
#include "runnel/io/streams/gzip.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/io/tables/table_columns.hpp"
#include "runnel/io/tables/table_sample.hpp"
#include "runnel/io/tables/table_totals.hpp"

namespace runnel {
namespace {

/// Visits the cells of the data rows, and then each row, after checking its length.
template <typename CellVisitor, typename RowVisitor>
void scan_data(RowReader& reader, const TableLayout& layout, const CellVisitor& visit_cell,
               const RowVisitor& visit_row) {
    const auto is_data = [&](int64_t line) {
        return line >= layout.first_data_line && line <= layout.last_data_line;
    };
    const RowReader::CellVisitor visit_data = [&](const Cell& cell) {
        if (is_data(cell.line) && cell.column < layout.columns) visit_cell(cell);
    };
    while (const std::optional<Row> row = reader.next(visit_data)) {
        if (!is_data(row->line)) continue;
        if (row->has_open_quote)
            throw_input_error("line {} opens a quote that is never closed", row->line);
        if (row->filled > layout.columns || row->cells < layout.columns) {
            throw_input_error("line {} has {} column{}, but line {} has {}", row->line, row->filled,
                              row->filled == 1 ? "" : "s", layout.model_line, layout.columns);
        }
        if (layout.columns == 1 && row->blank_line_above > layout.top_line) {
            throw_input_error(
                "line {} is empty, which in a table of one column is an empty cell; write nan for "
                "a missing value, or delete the line",
                row->blank_line_above);
        }
        visit_row(*row);
    }
}

struct Census {
    int64_t rows = 0;
    /// Whether each column is numeric: it has at least as many numbers as words, or it is not the
    /// first and has a fraction.
    std::vector<bool> numeric;
};

/// Counts the rows and finds the numeric columns. It also removes a row of totals from `layout`.
Census take_census(std::istream& input, TableLayout& layout) {
    Census census{0, std::vector<bool>(layout.columns)};
    std::vector<int32_t> lead_of_numbers(layout.columns);
    constexpr int32_t max_lead = INT32_MAX / 2;
    TotalFinder totals;
    int64_t first_hash_line = 0;
    const auto count_cell = [&](const Cell& cell) {
        if (first_hash_line == 0 && cell.column == 0 && cell.text.starts_with('#') &&
            !cell.is_quoted)
            first_hash_line = cell.line;
        totals.add(cell);
        if (cell.kind == CellKind::missing) return;
        const bool text = cell.kind == CellKind::text;
        int32_t& lead = lead_of_numbers[cell.column];
        lead = std::clamp(lead + (text ? -1 : 1), -max_lead, max_lead);
        if (cell.column > 0 && std::abs(cell.value - std::trunc(cell.value)) > 0) lead = max_lead;
        census.numeric[cell.column] = lead >= 0;
    };
    RowReader reader(input, layout.separator, layout.hash_rows);
    scan_data(reader, layout, count_cell, [&](const Row& row) {
        totals.end_row(row);
        ++census.rows;
    });
    if (first_hash_line > 0) {
        layout.notes.push_back(format_text(
            "rows that start with # were read as data, from line {}; start a comment with '# '",
            first_hash_line));
    }
    if (const std::optional<TotalFinder::Total> total = totals.finish()) {
        layout.notes.push_back(format_text("left out line {} ('{}'), which adds up the others",
                                           total->line, total->label));
        layout.last_data_line = total->line - 1;
        --census.rows;
    }
    return census;
}

/// Refuses a table in which a comma or a point might be grouping thousands.
class DecimalMarks {
public:
    void see(const Cell& cell) {
        if (point_.empty() && cell.text.find('.') != std::string_view::npos) point_ = quote(cell);
        const size_t comma = cell.text.find(',');
        if (comma == std::string_view::npos) return;
        if (comma_.empty()) comma_ = quote(cell);
        const double size = std::abs(cell.value);
        if (cell.text.size() - comma != 4 || size < 1 || size >= 1000) comma_is_decimal_ = true;
    }

    void check(char separator) const {
        if (comma_.empty()) return;
        if (!point_.empty()) {
            throw_input_error(
                "it mixes {} with {}; use one decimal mark and no thousands separators", comma_,
                point_);
        }
        if (!comma_is_decimal_ && separator != ';') {
            throw_input_error(
                "the comma in {} may mark decimals or thousands; write a point or drop it", comma_);
        }
    }

private:
    static std::string quote(const Cell& cell) {
        return format_text("'{}' on line {}", cell.text, cell.line);
    }

    std::string point_;
    std::string comma_;
    bool comma_is_decimal_ = false;
};

[[noreturn]] void refuse_cell(const Cell& cell, const std::string& place, bool maybe_header,
                              const char* if_missing) {
    const char* advice = "correct it, or choose the other columns as FILE:NAME,NAME";
    if (cell.kind == CellKind::missing) advice = if_missing;
    if (cell.kind == CellKind::text && maybe_header) {
        advice = "if this line is a title or a header, start it with '# '";
    }
    if (cell.kind == CellKind::garbled) {
        advice = "use no thousands separators, and one kind of separator between columns";
    }
    throw_input_error(
        "{}: '{:.40}' is not a number; {}{}", place, cell.text, advice,
        cell.kind == CellKind::missing && maybe_header ? ", or start a header with '# '" : "");
}

HostArray read_values(std::istream& input, const TableLayout& layout, const ColumnPlaces& places,
                      const TableRequest& request, int64_t rows) {
    const char* if_missing = request.keeps_text || !is_inexact(request.dtype)
                                 ? "give it a number"
                                 : "write nan for a missing value";
    const int64_t width = *std::ranges::max_element(places) + 1;
    ArrayBuilder values(request.dtype, {rows, width});
    DecimalMarks marks;
    // Named columns are quantities of their own, so a mass may vanish beside positions that do not.
    std::vector<double> largest(request.preferred_columns.empty() || layout.names.empty() ? 0
                                                                                          : width);
    int64_t row_index = 0;
    int64_t next_column = 0;
    const auto locate = [&](int64_t line, int64_t column) {
        return format_text("line {}, column {}", line, describe_column(layout, column));
    };
    const auto skip_empty_cells = [&](int64_t line, int64_t end) {
        for (; next_column < end; ++next_column) {
            if (places[next_column] == left_out) continue;
            throw_input_error("{} is empty; {}", locate(line, next_column), if_missing);
        }
    };
    const auto store_cell = [&](const Cell& cell) {
        skip_empty_cells(cell.line, cell.column);
        const int32_t place = places[next_column++];
        if (place == left_out || row_index >= rows) return;
        if (cell.kind != CellKind::number) {
            refuse_cell(cell, locate(cell.line, cell.column),
                        row_index == 0 && layout.names.empty(), if_missing);
        }
        marks.see(cell);
        if (!largest.empty()) largest[place] = std::max(largest[place], std::abs(cell.value));
        const auto store = [&](auto value) {
            if (!values.set(row_index * width + place, value))
                values.refuse_value(value, locate(cell.line, cell.column));
        };
        if (is_integer(request.dtype) && std::abs(cell.value) > UINT32_MAX) {
            store(unrounded(with_plain_spelling(cell.text), cell.value));
        } else {
            store(cell.value);
        }
    };
    RowReader reader(input, layout.separator, layout.hash_rows);
    scan_data(reader, layout, store_cell, [&](const Row& row) {
        skip_empty_cells(row.line, layout.columns);
        next_column = 0;
        ++row_index;
    });
    if (row_index != rows) throw_input_error("it changed while it was being read");
    marks.check(layout.separator);
    for (int64_t column = 0; column < layout.columns && !largest.empty(); ++column) {
        if (places[column] == left_out) continue;
        refuse_if_vanishing(largest[places[column]], request.dtype,
                            "value in column " + describe_column(layout, column));
    }
    return values.finish();
}

TableText read_text(std::istream& input, TableLayout& layout, const ColumnPlaces& places) {
    TableText text{layout.names, places};
    const auto end_cells_before = [&](int64_t column) {
        text.starts.resize(text.lines.size() * layout.columns + column + 1, text.characters.size());
    };
    const auto keep_cell = [&](const Cell& cell) {
        end_cells_before(cell.column);
        const bool has_odd_spelling = cell.kind == CellKind::number && !parse_number(cell.text);
        // In a column that is only carried along, 1,234 may be a thousand or a name.
        const bool is_sure = places[cell.column] != left_out || layout.separator == ';';
        text.characters +=
            has_odd_spelling && is_sure ? with_plain_spelling(cell.text) : std::string(cell.text);
    };
    RowReader reader(input, layout.separator, layout.hash_rows);
    reader.keep_whole_cells();
    scan_data(reader, layout, keep_cell, [&](const Row& row) {
        end_cells_before(layout.columns);
        text.lines.push_back(row.line);
    });
    if (reader.last_comment_line() > layout.model_line) {
        layout.notes.push_back(format_text("left out the lines that start with #, down to line {}",
                                           reader.last_comment_line()));
    }
    return text;
}

/// Whether the reader would take the first row for a header: years, or 0, 1, 2 above fractions. The
/// writer then adds ".0" to the first number.
template <typename Value>
bool starts_like_a_header(std::span<const Value> values, int64_t width) {
    if (width < 2 || std::ssize(values) <= width) return false;
    SampleRow top;
    for (int64_t column = 0; column < width; ++column) {
        const std::string text = format_text("{}", values[column]);
        top.add({.column = column,
                 .text = text,
                 .kind = CellKind::number,
                 .value = static_cast<double>(values[column])});
        if (!top.has_even_steps) return false;
    }
    const auto below = static_cast<double>(values[width]);
    return top.years == width || (top.counts_up && width > 2 && below != std::trunc(below));
}

}  // namespace

std::string TableText::cell(int64_t row, size_t column) const {
    const size_t index = row * places.size() + column;
    return characters.substr(starts[index], starts[index + 1] - starts[index]);
}

Table read_table(const std::filesystem::path& path, const TableRequest& request) {
    return naming_file(path, [&] {
        const std::unique_ptr<std::istream> file = open_data(path);
        std::istream& input = *file;
        TableLayout layout = find_table_layout(input);
        // Counting first lets the values go straight into an array of their final size.
        const Census census = take_census(input, layout);
        const ColumnPlaces places = place_columns(layout, census.numeric, request);
        Table table{read_values(input, layout, places, request, census.rows)};
        if (!layout.names.empty()) table.names.resize(table.values.shape()[1]);
        for (size_t column = 0; column < layout.names.size(); ++column) {
            if (places[column] != left_out) table.names[places[column]] = layout.names[column];
        }
        if (request.keeps_text) table.text = read_text(input, layout, places);
        table.notes = std::move(layout.notes);
        return table;
    });
}

void write_table(std::ostream& output, const HostArray& array, char separator) {
    const int64_t width = array.shape().size() == 2 ? array.shape()[1] : 1;
    visit_real_values(array, [&](auto values) {
        std::array<char, 32> text{};
        int64_t written = 0;
        const bool marks_first_row = starts_like_a_header(values, width);
        for (const auto value : values) {
            char* end = fmt::format_to(text.data(), "{}", value);
            if (written == 0 && marks_first_row)
                end = std::ranges::copy(std::string_view(".0"), end).out;
            *end++ = ++written % width == 0 ? '\n' : separator;
            output.write(text.data(), end - text.data());
        }
    });
}

}  // namespace runnel
