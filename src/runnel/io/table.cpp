#include "runnel/io/table.hpp"

#include <array>

#include "runnel/core/text.hpp"
#include "runnel/io/array_builder.hpp"
#include "runnel/io/input.hpp"
#include "runnel/io/table_layout.hpp"
#include "runnel/io/table_rows.hpp"

namespace runnel {
namespace {

constexpr int32_t left_out = -1;

/// For each column of the file, its place in the result, or `left_out`.
using ColumnPlaces = std::vector<int32_t>;

std::string describe_column(const TableLayout& layout, int64_t column) {
    if (layout.names.empty() || layout.names[column].empty()) return std::to_string(column + 1);
    return format_text("{} ('{}')", column + 1, layout.names[column]);
}

/// Visits the cells of the data rows, and then each row, after checking its length.
template <typename CellVisitor, typename RowVisitor>
void scan_data(RowReader& reader, const TableLayout& layout, const CellVisitor& visit_cell,
               const RowVisitor& visit_row) {
    const RowReader::CellVisitor visit_data = [&](const Cell& cell) {
        if (cell.line >= layout.first_data_line && cell.column < layout.columns) visit_cell(cell);
    };
    while (const std::optional<Row> row = reader.next(visit_data)) {
        if (row->line < layout.first_data_line) continue;
        if (row->has_open_quote) refuse("line {} opens a quote that is never closed", row->line);
        if (row->filled > layout.columns || row->cells < layout.columns) {
            refuse("line {} has {} column{}, but line {} has {}", row->line, row->filled,
                   row->filled == 1 ? "" : "s", layout.model_line, layout.columns);
        }
        visit_row(*row);
    }
}

struct Census {
    int64_t rows = 0;
    /// Columns with numbers in at least as many cells as text.
    std::vector<bool> numeric;
};

Census take_census(std::istream& input, const TableLayout& layout) {
    Census census{0, std::vector<bool>(layout.columns)};
    std::vector<int32_t> lead_of_numbers(layout.columns);
    const auto count_cell = [&](const Cell& cell) {
        if (cell.kind == CellKind::missing) return;
        const bool text = cell.kind == CellKind::text;
        int32_t& lead = lead_of_numbers[cell.column];
        lead = std::clamp(lead + (text ? -1 : 1), -INT32_MAX / 2, INT32_MAX / 2);
        census.numeric[cell.column] = lead >= 0;
    };
    RowReader reader(input, layout.separator);
    scan_data(reader, layout, count_cell, [&](const Row&) { ++census.rows; });
    return census;
}

/// The columns with this name; another letter case counts only if none is spelt exactly so.
std::vector<int64_t> columns_named(const TableLayout& layout, const std::string& name) {
    std::vector<int64_t> exact;
    std::vector<int64_t> similar;
    for (int64_t column = 0; column < std::ssize(layout.names); ++column) {
        if (layout.names[column] == name) exact.push_back(column);
        if (lower_case(layout.names[column]) == lower_case(name)) similar.push_back(column);
    }
    return exact.empty() ? similar : exact;
}

int64_t find_column(const TableLayout& layout, const std::string& name) {
    const std::vector<int64_t> named = columns_named(layout, name);
    if (named.size() > 1) {
        refuse("columns {} and {} are both named '{}'; choose by number", named[0] + 1,
               named[1] + 1, name);
    }
    if (!named.empty()) return named[0];
    const double number = parse_number(name).value_or(0);
    if (number >= 1 && number <= static_cast<double>(layout.columns) &&
        number == std::trunc(number)) {
        return static_cast<int64_t>(number) - 1;
    }
    refuse("there is no column '{}'; {}", name,
           layout.names.empty()
               ? format_text("without a header, choose by number from 1 to {}", layout.columns)
               : suggest(name, layout.names));
}

ColumnPlaces place_chosen(const TableLayout& layout, const std::vector<std::string>& names) {
    ColumnPlaces places(layout.columns, left_out);
    int32_t taken = 0;
    for (const std::string& name : names) {
        int32_t& place = places[find_column(layout, name)];
        if (place != left_out) refuse("column '{}' is chosen twice", name);
        place = taken++;
    }
    return places;
}

ColumnPlaces place_numeric(TableLayout& layout, const Census& census) {
    ColumnPlaces places(layout.columns, left_out);
    const bool indexed =
        layout.names.size() > 1 && (layout.names[0].empty() || layout.names[0] == "Unnamed: 0");
    if (indexed) layout.notes.emplace_back("left out column 1, a row index without a name");
    int32_t taken = 0;
    std::vector<std::string> others;
    for (int64_t column = indexed ? 1 : 0; column < layout.columns; ++column) {
        if (census.numeric[column]) {
            places[column] = taken++;
        } else {
            others.push_back(describe_column(layout, column));
        }
    }
    if (taken == 0) refuse("it has no column of numbers");
    if (!others.empty()) {
        layout.notes.push_back(format_text("left out column{} {}: not numbers",
                                           others.size() > 1 ? "s" : "", fmt::join(others, ", ")));
    }
    return places;
}

/// Read in the file's order, "m,x,y,z" would put the mass where x is wanted.
void refuse_misplaced(const TableLayout& layout, const ColumnPlaces& places,
                      const std::vector<std::string>& preferred, const std::string& absent) {
    for (int32_t place = 0; place < std::ssize(preferred); ++place) {
        const std::vector<int64_t> named = columns_named(layout, preferred[place]);
        if (named.empty() || places[named[0]] == place) continue;
        refuse("it has no column '{}'; choose the columns for {} as FILE:NAME,NAME", absent,
               fmt::join(preferred, ", "));
    }
}

ColumnPlaces place_columns(TableLayout& layout, const Census& census, const TableRequest& request) {
    if (!request.columns.empty()) return place_chosen(layout, request.columns);
    const auto in_header = [&](const auto& name) { return !columns_named(layout, name).empty(); };
    const std::vector<std::string>& preferred = request.preferred_columns;
    if (preferred.empty()) return place_numeric(layout, census);
    const auto absent = std::ranges::find_if_not(preferred, in_header);
    if (absent == preferred.end() || (request.keeps_text && !layout.names.empty()))
        return place_chosen(layout, preferred);
    ColumnPlaces places = place_numeric(layout, census);
    refuse_misplaced(layout, places, preferred, *absent);
    if (!layout.names.empty()) {
        layout.notes.push_back(
            format_text("it has no column '{}', so its columns are taken in order as {}", *absent,
                        fmt::join(preferred, ", ")));
    }
    return places;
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
            refuse("it mixes {} with {}; use one decimal mark and no thousands separators", comma_,
                   point_);
        }
        if (!comma_is_decimal_ && separator != ';') {
            refuse("the comma in {} may mark decimals or thousands; write a point or drop it",
                   comma_);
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
        advice = "if this line is a title or a header, start it with #";
    }
    if (cell.kind == CellKind::garbled) {
        advice = "use no thousands separators, and one kind of separator between columns";
    }
    refuse("{}: '{:.40}' is not a number; {}", place, cell.text, advice);
}

HostArray read_values(std::istream& input, const TableLayout& layout, const ColumnPlaces& places,
                      const TableRequest& request, int64_t rows) {
    const char* if_missing =
        request.keeps_text ? "give it a number" : "write nan for a missing value";
    const int64_t width = *std::ranges::max_element(places) + 1;
    ArrayBuilder values(request.dtype, {rows, width});
    DecimalMarks marks;
    int64_t row_index = 0;
    int64_t next_column = 0;
    const auto locate = [&](int64_t line, int64_t column) {
        return format_text("line {}, column {}", line, describe_column(layout, column));
    };
    const auto skip_empty_cells = [&](int64_t line, int64_t end) {
        for (; next_column < end; ++next_column) {
            if (places[next_column] == left_out) continue;
            refuse("{} is empty; {}", locate(line, next_column), if_missing);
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
        if (!values.set(row_index * width + place, cell.value)) {
            values.refuse_value(cell.value, locate(cell.line, cell.column));
        }
    };
    RowReader reader(input, layout.separator);
    scan_data(reader, layout, store_cell, [&](const Row& row) {
        skip_empty_cells(row.line, layout.columns);
        next_column = 0;
        ++row_index;
    });
    if (row_index != rows) refuse("it changed while it was being read");
    marks.check(layout.separator);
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
            has_odd_spelling && is_sure ? plainly_spelt(cell.text) : std::string(cell.text);
    };
    RowReader reader(input, layout.separator);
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

}  // namespace

std::string TableText::cell(int64_t row, size_t column) const {
    const size_t index = row * places.size() + column;
    return characters.substr(starts[index], starts[index + 1] - starts[index]);
}

Table read_table(const std::filesystem::path& path, const TableRequest& request) {
    return naming_file(path, [&] {
        std::ifstream input = open_input(path);
        TableLayout layout = find_table_layout(input);
        // Counting first lets the values go straight into an array of their final size.
        const Census census = take_census(input, layout);
        const ColumnPlaces places = place_columns(layout, census, request);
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
        for (const auto value : values) {
            char* end = fmt::format_to(text.data(), "{}", value);
            *end++ = ++written % width == 0 ? '\n' : separator;
            output.write(text.data(), end - text.data());
        }
    });
}

}  // namespace runnel
