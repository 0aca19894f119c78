#include "runnel/io/tables/table_sample.hpp"

#include <algorithm>
#include <cmath>

namespace runnel {
namespace {

constexpr size_t max_sample_rows = 500;
constexpr int64_t enough_sample_numbers = 100'000;
constexpr double min_year = 1700;
constexpr double max_year = 2200;

bool is_even_grid(const Sample& sample) {
    return std::ranges::all_of(sample.rows, [&](const SampleRow& sampled) {
        return !sampled.is_data() || sampled.numbers == sample.rows.back().row.cells;
    });
}

}  // namespace

void SampleRow::add(const Cell& cell) {
    const bool is_first = first_column < 0;
    if (is_first) {
        first_column = cell.column;
        first_text = cell.text;
        first_kind = cell.kind;
        starts_quoted = cell.is_quoted;
    }
    words += cell.kind == CellKind::text ? 1 : 0;
    has_comma_or_semicolon |= cell.text.find_first_of(",;") != std::string_view::npos;
    counts_up = counts_up && cell.text == std::to_string(cell.column - first_column);
    if (cell.kind != CellKind::number) return;

    const bool is_integer = cell.text.find_first_not_of("0123456789") == std::string_view::npos;
    integers += is_integer ? 1 : 0;
    years += is_integer && cell.value >= min_year && cell.value <= max_year ? 1 : 0;
    pointed += cell.text.find('.') != std::string_view::npos ? 1 : 0;
    has_fraction |= cell.value != std::trunc(cell.value);
    has_quoted_number |= cell.is_quoted && !is_first;
    const double change = cell.value - last_number;
    if (numbers == 1) step = change;
    if (numbers > 0) {
        is_monotonic = is_monotonic && change * step > 0;
        has_even_steps = has_even_steps && is_monotonic && change == step;
    }
    last_number = cell.value;
    ++numbers;
}

Sample take_sample(std::istream& input, char separator, const HashRows& hash_rows,
                   int64_t last_line) {
    Sample sample{separator, hash_rows};
    RowReader reader(input, separator, hash_rows);
    while (sample.rows.size() < max_sample_rows &&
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

// Ties go against the comma, which may be a decimal mark, and blanks come last, since titles and
// names hold them too.
Sample best_sample(std::istream& input, const HashRows& hash_rows) {
    Sample best = take_sample(input, ',', hash_rows);
    const int64_t last_line =
        best.rows.empty() || hash_rows.are_read() ? INT64_MAX : best.rows.back().row.line;
    for (const char separator : {';', '\t'}) {
        Sample rival = take_sample(input, separator, hash_rows, last_line);
        if (rival.numbers >= best.numbers) best = std::move(rival);
    }
    Sample blanks = take_sample(input, ' ', hash_rows, last_line);
    const int64_t margin = is_even_grid(blanks) ? 1 : 2;
    if (blanks.rows_with_numbers > margin * best.rows_with_numbers) best = std::move(blanks);
    return best;
}

std::vector<std::string> cells_on_line(std::istream& input, char separator, int64_t line) {
    std::vector<std::string> cells;
    RowReader reader(input, separator);
    reader.uncomment(line);
    const auto keep = [&](const Cell& cell) {
        if (cell.line != line) return;
        cells.resize(cell.column);
        cells.emplace_back(cell.text);
    };
    std::optional<Row> row = reader.next(keep);
    while (row && row->line < line) row = reader.next(keep);
    return cells;
}

}  // namespace runnel
