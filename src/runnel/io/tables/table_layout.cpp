#include "runnel/io/tables/table_layout.hpp"

#include <algorithm>
#include <map>

#include "runnel/core/fail.hpp"
#include "runnel/io/tables/table_header.hpp"

namespace runnel {
namespace {

/// Finds the model row, which others are compared with: the first data row of the commonest width.
size_t find_model_row(const std::vector<SampleRow>& rows) {
    std::map<int64_t, int> rows_of_width;
    const auto is_candidate = [](const SampleRow& row) { return row.is_data() && row.numbers > 0; };
    for (const SampleRow& row : rows) rows_of_width[row.row.filled] += is_candidate(row) ? 1 : 0;
    const auto model = std::ranges::max_element(rows, {}, [&](const SampleRow& row) {
        return is_candidate(row) ? rows_of_width[row.row.filled] : 0;
    });
    if (model == rows.end()) throw_input_error("it is empty");
    if (!is_candidate(*model)) {
        throw_input_error(
            "it has no row of plain numbers between commas, semicolons, tabs or blanks");
    }
    return model - rows.begin();
}

/// Rows above the model that look like data are data, so that a ragged one is never a title.
size_t find_first_data_row(const std::vector<SampleRow>& rows, size_t model) {
    size_t first = 0;
    while (first < model && !(rows[first].is_data() && rows[first].words == 0)) ++first;
    while (first > 0 && rows[first - 1].is_data() &&
           (!rows[first - 1].starts_with_text() || rows[model].starts_with_text())) {
        --first;
    }
    return first;
}

bool is_header(const SampleRow& candidate, const TableLayout& layout) {
    if (candidate.is_data()) return false;
    if (layout.separator == ' ') return candidate.row.filled == layout.columns;
    return candidate.row.filled >= std::min<int64_t>(2, layout.columns);
}

/// The column names in a comment on this line, since NumPy's savetxt writes its header as one.
std::vector<std::string> names_in_comment(std::istream& input, const TableLayout& layout,
                                          int64_t line) {
    if (line == 0) return {};
    std::vector<std::string> names = cells_on_line(input, layout.separator, line);
    const auto is_name = [](const std::string& name) {
        return !name.empty() && name.find_first_of("0123456789+-.") != 0;
    };
    if (std::ssize(names) != layout.columns || !std::ranges::all_of(names, is_name)) names.clear();
    return names;
}

/// One name above rows like "1,5" heads either a column of decimals or two of integers.
void refuse_lone_decimal_commas(std::istream& input, const Sample& sample, size_t first) {
    const Row& above = sample.rows[first - 1].row;
    const int64_t line = sample.rows[first].row.line;
    if (sample.separator != ',' || above.cells != 1 || above.line + 1 != line) return;
    const Sample unsplit = take_sample(input, ';', {}, sample.rows.back().row.line);
    if (unsplit.rows_with_numbers < sample.rows_with_numbers) return;
    throw_input_error(
        "line {} may be one number with a decimal comma, or two numbers; use decimal points, or "
        "name both columns on line {}",
        line, above.line);
}

/// In a single column, a stray word in the first row looks like a header under a title.
void refuse_rival_headers(const SampleRow& above, const Row& header) {
    const bool is_one_word = above.first_text.find_first_of(" =") == std::string::npos;
    if (above.row.filled != 1 || !is_one_word || above.row.line + 1 != header.line) {
        return;
    }
    throw_input_error(
        "line {}, column 1 is not a number; if it is the header, start line {} with #", header.line,
        above.row.line);
}

void refuse_open_quote(const Sample& sample) {
    if (sample.rows.empty() || !sample.rows.back().row.has_open_quote) return;
    throw_input_error("line {} opens a quote that is never closed", sample.rows.back().row.line);
}

/// Samples the table. Rows that start with '#' count as data, not as comments, if the other rows
/// start with text or there are no others.
Sample sample_with_hash_rows(std::istream& input) {
    Sample plain = best_sample(input, {});
    refuse_open_quote(plain);
    const std::vector<SampleRow>& rows = plain.rows;
    if (plain.rows_with_numbers == 0) {
        Sample labeled = best_sample(input, {rows.empty() ? 1 : rows.front().row.line});
        if (labeled.rows_with_numbers == 0) return plain;
        labeled.hash_rows.cells = labeled.rows[find_model_row(labeled.rows)].row.cells;
        return take_sample(input, labeled.separator, labeled.hash_rows);
    }
    const size_t model = find_model_row(rows);
    const size_t first = find_first_data_row(rows, model);
    const std::span<const SampleRow> data = std::span(rows).subspan(first);
    const auto labels = std::ranges::count_if(
        data, [](const SampleRow& row) { return row.first_column > 0 || row.starts_with_text(); });
    // One word among numbers may be the label of a total.
    if (labels < 2 && labels < std::ssize(data)) return plain;
    const bool has_header = first > 0 && rows[first - 1].row.filled > 1;
    return take_sample(input, plain.separator,
                       {has_header ? rows[first - 1].row.line : 1, rows[model].row.cells});
}

void mark_numbered_header(Sample& sample) {
    std::vector<SampleRow>& rows = sample.rows;
    const size_t model = find_model_row(rows);
    const size_t first = find_first_data_row(rows, model);
    const bool has_header =
        first > 0 && (rows[first - 1].row.filled >= rows[model].row.filled ||
                      (rows[first - 1].starts_quoted && rows[first].starts_quoted &&
                       !rows[first].starts_with_text()));
    if (!has_header && has_numbers_as_names(std::span(rows).subspan(first)))
        rows[first].is_numbered_header = true;
}

/// Reads the names above the row at `first`, and returns how many rows of title come before them.
size_t read_table_header(std::istream& input, const Sample& sample,
                         const NumberColumns& number_columns, size_t first, TableLayout& layout) {
    const std::vector<SampleRow>& rows = sample.rows;
    if (first > 0 && lacks_name_of_row_names(std::span(rows).subspan(first - 1), layout.columns,
                                             layout.separator)) {
        layout.names = cells_on_line(input, layout.separator, rows[first - 1].row.line);
        layout.names.insert(layout.names.begin(), "");
        return first - 1;
    }
    if (first == 0 || !is_header(rows[first - 1], layout)) {
        if (first > 0) refuse_lone_decimal_commas(input, sample, first);
        if (layout.columns == 1 && first > 1 && rows[first - 1].numbers > 0)
            refuse_rival_headers(rows[first - 2], rows[first - 1].row);
        layout.names = names_in_comment(input, layout, rows[first].comment_above);
        return first;
    }
    size_t index = first - 1;
    if (number_columns.is_row_of_units(index))
        layout.notes.push_back(format_text("skipped the units on line {}", rows[index--].row.line));
    const Row& header = rows[index].row;
    layout.columns = std::clamp(layout.columns, header.filled, header.cells);
    if (layout.columns == 1 && index > 0) refuse_rival_headers(rows[index - 1], header);
    layout.model_line = header.line;
    // A longer text is a title, after which a blank line is usual.
    if (std::ranges::count(rows[index].first_text, ' ') < 2) layout.top_line = header.line;
    layout.names = cells_on_line(input, layout.separator, header.line);
    layout.names.resize(layout.columns);
    if (rows[index].is_numbered_header && !rows[index].counts_up)
        layout.notes.push_back(
            format_text("took the numbers on line {} as the names of the columns", header.line));
    return index;
}

}  // namespace

TableLayout find_table_layout(std::istream& input) {
    Sample sample = sample_with_hash_rows(input);
    refuse_open_quote(sample);
    mark_numbered_header(sample);
    const std::vector<SampleRow>& rows = sample.rows;
    const size_t model = find_model_row(rows);
    size_t first = find_first_data_row(rows, model);
    const NumberColumns number_columns(input, sample, rows[model]);
    while (first > 0 && number_columns.is_row_without_values(first - 1)) --first;

    TableLayout layout{sample.separator, sample.hash_rows, rows[first].row.line};
    layout.top_line = layout.first_data_line;
    layout.model_line = rows[model].row.line;
    for (size_t index = first; index < rows.size(); ++index) {
        const Row& row = rows[index].row;
        if (row.cells != rows[model].row.cells) continue;
        layout.columns = std::max(layout.columns, row.filled);
    }

    const size_t titles = read_table_header(input, sample, number_columns, first, layout);
    if (titles > 0) {
        layout.notes.push_back(
            format_text("skipped the title, down to line {}", rows[titles - 1].row.line));
    }
    if (layout.names.empty() && layout.columns > 1 && rows[first].counts_up &&
        first + 1 < rows.size() && rows[first + 1].has_fraction) {
        layout.notes.push_back(
            format_text("line {} was read as data; if it numbers the columns, start it with #",
                        layout.first_data_line));
    }
    return layout;
}

}  // namespace runnel
