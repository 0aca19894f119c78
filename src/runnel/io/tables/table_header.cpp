#include "runnel/io/tables/table_header.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// Words that head a column of labels, and are seldom a label themselves.
constexpr std::string_view label_headings = "country name id region city gene species station";

bool holds_only_years(const SampleRow& row) {
    return row.numbers > 0 && row.years == row.numbers;
}

bool is_unit(const std::string& cell) {
    constexpr std::string_view units =
        "- 1 m cm mm um nm km au pc s ms us ns ps fs sec min h d day days yr year years kg g mg "
        "amu "
        "K C F Hz kHz MHz N Pa kPa hPa MPa bar J kJ eV keV W kW V mV A mA rad deg mol L l ml mL "
        "ppm "
        "ppb dB px USD EUR";
    const bool has_symbol = std::ranges::any_of(cell, [](char byte) {
        return std::string_view("/^%$").find(byte) != std::string_view::npos || (byte & 0x80) != 0;
    });
    const bool is_word =
        kind_of_cell(cell) == CellKind::text && cell.find_first_of("0123456789") != 0;
    return listed(units, cell) || cell.starts_with('(') || cell.starts_with('[') ||
           (has_symbol && is_word && cell.size() <= 8);
}

/// Whether a cell is probably meant as a value, as "n.a.", "1.5 kg" and "about 2" are.
bool stands_for_a_value(const std::string& cell) {
    const size_t digit = cell.find_first_of("0123456789");
    return kind_of_cell(cell) != CellKind::text ||
           (digit != std::string::npos &&
            (digit == 0 ||
             std::string_view(" +-~.$").find(cell[digit - 1]) != std::string_view::npos));
}

bool has_repeats(const std::vector<std::string>& cells) {
    return std::set(cells.begin(), cells.end()).size() < cells.size();
}

}  // namespace

bool has_numbers_as_names(std::span<const SampleRow> rows) {
    const SampleRow& top = rows.front();
    const std::span<const SampleRow> below = rows.subspan(1);
    if (top.numbers == 0) return false;
    const bool are_years = holds_only_years(top);
    const bool has_heading = listed(label_headings, lower_case(top.first_text));
    if (below.empty()) return has_heading && are_years;
    const SampleRow& next = below.front();
    if (top.starts_quoted && top.has_quoted_number && next.numbers > 1 && !next.has_quoted_number)
        return true;
    if (!top.is_monotonic) return false;

    if (top.first_column == 1 && next.first_column == 0)
        return are_years ||
               (top.numbers > 1 && top.integers == top.numbers && next.starts_with_text());
    if (has_heading && (are_years || top.numbers > 1)) return true;

    const auto rows_of_years = std::ranges::count_if(below, holds_only_years);
    if (rows_of_years == std::ssize(below)) return false;
    const double step = top.numbers > 1 && top.has_even_steps ? std::abs(top.step) : HUGE_VAL;
    const bool is_calendar = are_years && (step == 1 || (top.numbers > 2 && step <= 10));
    if (is_calendar && top.words > 0 && rows_of_years == 0) return true;

    // A row of numbers alone is data unless the evidence is strong, since Runnel writes such
    // tables.
    const bool are_fractions_below = std::ranges::all_of(below, &SampleRow::has_fraction);
    const bool is_scale = top.numbers > 2 && top.integers == top.numbers && top.has_even_steps;
    const bool is_from_pandas =
        top.counts_up && top.numbers > 2 &&
        std::ranges::all_of(below, [](const SampleRow& row) { return row.pointed == row.numbers; });
    const bool is_doubtful =
        top.words == 0 ? is_from_pandas || (is_calendar && rows_of_years == 0)
                       : is_calendar || (are_years && top.numbers > 2 && rows_of_years == 0) ||
                             ((are_years || is_scale) && are_fractions_below);
    if (is_doubtful) {
        throw_input_error(
            "the numbers on line {} may be the names of the columns; if so, start the line with '# "
            "', "
            "and if they are data, put a header above them",
            top.row.line);
    }
    return false;
}

bool lacks_name_of_row_names(std::span<const SampleRow> rows, int64_t columns, char separator) {
    const SampleRow& header = rows.front();
    const std::span<const SampleRow> data = rows.subspan(1);
    if (header.is_data() || header.first_column != 0 || header.row.cells != columns - 1 ||
        header.row.filled != columns - 1 || header.row.line + 1 != data.front().row.line) {
        return false;
    }
    if (header.starts_quoted && data.front().starts_quoted && !data.front().has_quoted_number)
        return true;
    // Without quotes, a single name is more likely a title.
    if (columns < 3) return false;
    if (data.front().starts_with_text()) return true;
    for (size_t index = 0; index < data.size(); ++index) {
        if (data[index].first_text != std::to_string(index + 1)) return false;
    }
    if (separator != ' ' || data.size() < 2) return data.size() > 1;
    throw_input_error(
        "line {} may be a title, or a header that has no name for the row numbers in column 1; "
        "start "
        "a title with '# ', or name that column",
        header.row.line);
}

NumberColumns::NumberColumns(std::istream& input, const Sample& sample, const SampleRow& model)
    : input_(input), sample_(sample), model_(model) {}

std::vector<std::string> NumberColumns::cells_of(const SampleRow& sampled) const {
    const std::vector<std::string> cells =
        cells_on_line(input_, sample_.separator, sampled.row.line);
    const std::vector<std::string> model =
        cells_on_line(input_, sample_.separator, model_.row.line);
    std::vector<std::string> kept;
    // A label such as "#17" has lost its '#' in `model`.
    for (size_t column = model_.first_text.starts_with('#') ? 1 : 0;
         column < std::min(cells.size(), model.size()); ++column) {
        if (!cells[column].empty() && parse_typed_number(model[column]))
            kept.push_back(cells[column]);
    }
    return kept;
}

bool NumberColumns::is_row_without_values(size_t index) const {
    const SampleRow& sampled = sample_.rows[index];
    if (sampled.row.cells != model_.row.cells || sampled.numbers > 0) return false;
    const std::vector<std::string> cells = cells_of(sampled);
    if (!cells.empty()) {
        return std::ranges::count(cells, CellKind::text, kind_of_cell) == 0;
    }
    // A label alone is a title, unless a header comes before it.
    return index > 0 && sample_.rows[index - 1].row.filled >= model_.row.filled &&
           !sample_.rows[index - 1].is_data();
}

bool NumberColumns::is_row_of_units(size_t index) const {
    if (index == 0) return false;
    const SampleRow& above = sample_.rows[index - 1];
    const SampleRow& sampled = sample_.rows[index];
    if (above.is_data() || sampled.numbers > 0 || model_.row.filled < 2 ||
        above.row.line + 1 != sampled.row.line ||
        above.row.filled != std::max(model_.row.filled, sampled.row.filled)) {
        return false;
    }
    const std::vector<std::string> names = cells_of(above);
    if (std::ssize(names) < model_.numbers - 1 || has_repeats(names)) return false;
    const std::vector<std::string> cells = cells_of(sampled);
    if (std::ranges::all_of(cells, is_unit)) return true;
    if (listed(label_headings, lower_case(sampled.first_text))) return false;
    const bool has_labels = model_.starts_with_text() && sample_.separator != ' ';
    if (has_labels || has_repeats(cells) || std::ranges::any_of(cells, stands_for_a_value)) {
        throw_input_error(
            "line {0} has no numbers, and comes between a header and the data; give it numbers or "
            "nan, "
            "or start whichever of lines {1} and {0} is not the header with '# '",
            sampled.row.line, above.row.line);
    }
    return false;
}

}  // namespace runnel
