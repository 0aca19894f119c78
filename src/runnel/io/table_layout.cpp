#include "runnel/io/table_layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "runnel/core/fail.hpp"
#include "runnel/io/table_rows.hpp"

namespace runnel {
namespace {

constexpr size_t most_sample_rows = 500;
constexpr int64_t enough_sample_numbers = 100'000;

struct SampleRow {
    Row row;
    int64_t comment_above = 0;
    int64_t first_column = -1;
    bool starts_with_text = false;
    bool starts_with_one_word = false;
    int64_t numbers = 0;
    int64_t words = 0;
    bool has_fraction = false;
    bool has_comma_or_semicolon = false;
    /// The cells are 0, 1, 2, ..., as pandas names columns by default.
    bool counts_up = true;
    bool is_numbered_header = false;

    bool is_data() const { return !is_numbered_header && (numbers > 0 || words == 0); }

    void add(const Cell& cell) {
        if (first_column < 0) {
            first_column = cell.column;
            starts_with_text = cell.kind == CellKind::text;
            starts_with_one_word = cell.text.find_first_of(" =") == std::string_view::npos;
        }
        numbers += cell.kind == CellKind::number ? 1 : 0;
        words += cell.kind == CellKind::text ? 1 : 0;
        has_fraction |= cell.value != std::trunc(cell.value);
        has_comma_or_semicolon |= cell.text.find_first_of(",;") != std::string_view::npos;
        counts_up = counts_up && cell.text == std::to_string(cell.column - first_column);
    }
};

/// The start of the file, split at one candidate separator.
struct Sample {
    char separator = ',';
    std::vector<SampleRow> rows;
    int64_t numbers = 0;
    int64_t rows_with_numbers = 0;
};

Sample take_sample(std::istream& input, char separator, int64_t last_line) {
    Sample sample{separator};
    RowReader reader(input, separator);
    while (sample.rows.size() < most_sample_rows &&
           (sample.numbers < enough_sample_numbers || sample.rows.size() < 3)) {
        SampleRow sampled;
        const std::optional<Row> row = reader.next([&](const Cell& cell) { sampled.add(cell); });
        if (!row || row->line > last_line) break;
        sampled.row = *row;
        sampled.comment_above = reader.last_comment_line();
        if (!sample.rows.empty() && sampled.first_column == 0) {
            SampleRow& above = sample.rows.back();
            above.is_numbered_header = above.counts_up && above.first_column == 1;
        }
        sample.rows.push_back(sampled);
        if (separator == ' ' && sampled.has_comma_or_semicolon) continue;
        sample.numbers += sampled.numbers;
        sample.rows_with_numbers += sampled.numbers > 0 ? 1 : 0;
    }
    return sample;
}

bool is_even_grid(const Sample& sample) {
    return std::ranges::all_of(sample.rows, [&](const SampleRow& sampled) {
        return !sampled.is_data() || sampled.numbers == sample.rows.back().row.cells;
    });
}

/// The separator that yields the most numbers. Ties go against the comma, which may be a decimal
/// mark, and blanks come last, since titles and names hold them too.
Sample best_sample(std::istream& input) {
    Sample best = take_sample(input, ',', INT64_MAX);
    const int64_t last_line = best.rows.empty() ? INT64_MAX : best.rows.back().row.line;
    for (const char separator : {';', '\t'}) {
        Sample rival = take_sample(input, separator, last_line);
        if (rival.numbers >= best.numbers) best = std::move(rival);
    }
    Sample blanks = take_sample(input, ' ', last_line);
    const int64_t margin = is_even_grid(blanks) ? 1 : 2;
    if (blanks.rows_with_numbers > margin * best.rows_with_numbers) best = std::move(blanks);
    return best;
}

/// The first row of numbers that has the most common width.
size_t find_model_row(const std::vector<SampleRow>& rows) {
    std::map<int64_t, int> rows_of_width;
    const auto is_candidate = [](const SampleRow& row) { return row.is_data() && row.numbers > 0; };
    for (const SampleRow& row : rows) rows_of_width[row.row.filled] += is_candidate(row) ? 1 : 0;
    const auto model = std::ranges::max_element(rows, {}, [&](const SampleRow& row) {
        return is_candidate(row) ? rows_of_width[row.row.filled] : 0;
    });
    if (model == rows.end()) refuse("it is empty");
    if (model->numbers == 0) {
        refuse("it has no row of plain numbers between commas, semicolons, tabs or blanks");
    }
    return model - rows.begin();
}

/// Rows above the model that look like data are data, so that a ragged one is never a title.
size_t find_first_data_row(const std::vector<SampleRow>& rows, size_t model) {
    size_t first = 0;
    while (first < model && !(rows[first].is_data() && rows[first].words == 0)) ++first;
    while (first > 0 && rows[first - 1].is_data() &&
           (!rows[first - 1].starts_with_text || rows[model].starts_with_text)) {
        --first;
    }
    return first;
}

bool is_header(const SampleRow& candidate, const TableLayout& layout) {
    if (candidate.is_data()) return false;
    if (layout.separator == ' ') return candidate.row.filled == layout.columns;
    return candidate.row.filled >= std::min<int64_t>(2, layout.columns);
}

std::vector<std::string> read_names(std::istream& input, char separator, int64_t line) {
    std::vector<std::string> names;
    RowReader reader(input, separator);
    reader.uncomment(line);
    const auto keep_name = [&](const Cell& cell) {
        if (cell.line != line) return;
        names.resize(cell.column);
        names.emplace_back(cell.text);
    };
    std::optional<Row> row = reader.next(keep_name);
    while (row && row->line < line) row = reader.next(keep_name);
    return names;
}

/// NumPy's savetxt writes the header as a comment.
std::vector<std::string> names_in_comment(std::istream& input, const TableLayout& layout,
                                          int64_t line) {
    if (line == 0) return {};
    std::vector<std::string> names = read_names(input, layout.separator, line);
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
    const Sample unsplit = take_sample(input, ';', sample.rows.back().row.line);
    if (unsplit.rows_with_numbers < sample.rows_with_numbers) return;
    refuse(
        "line {} may be one number with a decimal comma, or two numbers; use decimal points, or "
        "name both columns on line {}",
        line, above.line);
}

/// In a single column, a stray word in the first row looks like a header under a title.
void refuse_rival_headers(const SampleRow& above, const Row& header) {
    if (above.row.filled != 1 || !above.starts_with_one_word || above.row.line + 1 != header.line) {
        return;
    }
    refuse("line {}, column 1 is not a number; if it is the header, start line {} with #",
           header.line, above.row.line);
}

}  // namespace

TableLayout find_table_layout(std::istream& input) {
    const Sample sample = best_sample(input);
    const std::vector<SampleRow>& rows = sample.rows;
    if (!rows.empty() && rows.back().row.has_open_quote) {
        refuse("line {} opens a quote that is never closed", rows.back().row.line);
    }
    const size_t model = find_model_row(rows);
    const size_t first = find_first_data_row(rows, model);

    TableLayout layout{sample.separator, rows[first].row.line};
    layout.model_line = rows[model].row.line;
    for (size_t index = first; index < rows.size(); ++index) {
        const Row& row = rows[index].row;
        if (row.cells != rows[model].row.cells) continue;
        layout.columns = std::max(layout.columns, row.filled);
    }

    size_t titles = first;
    if (first > 0 && is_header(rows[first - 1], layout)) {
        const Row& header = rows[--titles].row;
        layout.columns = std::clamp(layout.columns, header.filled, header.cells);
        if (layout.columns == 1 && titles > 0) refuse_rival_headers(rows[titles - 1], header);
        layout.model_line = header.line;
        layout.names = read_names(input, layout.separator, header.line);
        layout.names.resize(layout.columns);
    } else {
        if (first > 0) refuse_lone_decimal_commas(input, sample, first);
        layout.names = names_in_comment(input, layout, rows[first].comment_above);
    }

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
