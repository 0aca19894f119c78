#include "runnel/io/table_rows.hpp"

#include <algorithm>
#include <array>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr std::string_view empty_quotes = R"("")";
constexpr std::string_view unicode_minus = "\xE2\x88\x92";
constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view narrow_space = "\xE2\x80\xAF";

bool marks_missing_value(std::string_view text) {
    constexpr std::array<std::string_view, 15> marks{
        "NA", "N/A",  "n/a",     "null",    "NULL",  "None",  "-",     "--",
        "?",  "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    return text == empty_quotes || std::ranges::find(marks, text) != marks.end();
}

/// Dates and versions ("2024-01-31", "1.2.3") are text; grouped or run-together numbers are not.
bool is_garbled(std::string_view text, const std::string& plain) {
    return plain.find_first_not_of("0123456789+-eE.,;' \t") == std::string::npos &&
           plain.find_first_of("0123456789") != std::string::npos &&
           (text.find(',') != std::string_view::npos ||
            plain.find_first_of(";' \t") != std::string::npos);
}

void classify(Cell& cell) {
    std::optional<double> value = parse_number(cell.text);
    if (!value) {
        const std::string plain = plainly_spelt(cell.text);
        value = parse_number(plain);
        if (marks_missing_value(cell.text)) cell.kind = CellKind::missing;
        if (is_garbled(cell.text, plain)) cell.kind = CellKind::garbled;
    }
    if (value) {
        cell.kind = CellKind::number;
        cell.value = *value;
    }
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words;
    for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;) {
        words.push_back(text.substr(at, text.find_first_of(separators, at) - at));
        at += words.back().size();
    }
    return words;
}

bool ends_line(int byte) {
    return byte == '\n' || byte == TextReader::end;
}

}  // namespace

std::string plainly_spelt(std::string_view text) {
    std::string plain = replace_all(std::string(text), unicode_minus, "-");
    for (const std::string_view space : {no_break_space, narrow_space}) {
        plain = replace_all(std::move(plain), space, " ");
    }
    if (!plain.ends_with(',')) std::ranges::replace(plain, ',', '.');
    const size_t exponent = plain.find_first_of("dD", plain.find('.'));
    if (exponent != std::string::npos) plain[exponent] = 'e';
    return std::string(trim(plain));
}

std::optional<double> parse_typed_number(std::string_view text) {
    Cell cell{.text = text};
    classify(cell);
    return cell.kind == CellKind::number ? std::optional(cell.value) : std::nullopt;
}

std::vector<std::string_view> loose_cells(std::string_view line) {
    std::vector<std::string_view> cells = words_of(line, " \t;");
    const bool commas_divide = std::ranges::any_of(cells, [](std::string_view cell) {
        return cell.ends_with(',') || std::ranges::count(cell, ',') > 1;
    });
    return commas_divide ? words_of(line, " \t;,") : cells;
}

bool RowReader::is_padding(int byte) const {
    return byte == ' ' || (byte == '\t' && separator_ != '\t');
}

bool RowReader::ends_cell(int byte) const {
    return byte == separator_ || ends_line(byte) || (byte == '\t' && separator_ == ' ');
}

void RowReader::append(int byte) {
    if (cell_.size() < longest_cell_) {
        cell_ += static_cast<char>(byte);
    } else if (!is_padding(byte)) {
        cell_.back() = '~';  // A number must not pass with its end missing.
    }
}

/// Returns the byte after the closing quote.
int RowReader::read_quoted(Row& row) {
    for (int byte = text_.get(); byte != TextReader::end; byte = text_.get()) {
        if (byte == '"') {
            byte = text_.get();
            if (byte != '"') return byte;
        }
        append(byte);
    }
    row.has_open_quote = true;
    return TextReader::end;
}

/// Returns the byte that ended the cell.
int RowReader::read_cell(Row& row) {
    cell_.clear();
    const bool first = row.cells == 0;
    int byte = text_.get();
    while (is_padding(byte) || (byte == '#' && first && row.line == uncommented_line_)) {
        byte = text_.get();
    }
    bool comment = byte == '#' && (first || separator_ == ' ');
    if (byte == '"') {
        byte = read_quoted(row);
        // This is how pandas writes a missing value in a table of one column.
        if (first && cell_.empty() && ends_line(byte)) cell_ = empty_quotes;
    }
    for (; !ends_cell(byte); byte = text_.get()) {
        // Within a cell only a number can end in a comment, since a name may hold a '#'.
        if (byte == '#' && cell_.ends_with(' ') && parse_number(plainly_spelt(cell_))) break;
        append(byte);
    }
    if (comment && marks_missing_value(trim(cell_))) comment = false;
    if (comment) cell_.clear();
    if (comment && first) last_comment_line_ = row.line;
    if (comment || byte == '#') {
        while (!ends_line(byte)) byte = text_.get();
    }
    return byte;
}

std::optional<Row> RowReader::next(const CellVisitor& visit) {
    for (int byte = '\n'; byte != TextReader::end;) {
        Row row{text_.line()};
        do {
            byte = read_cell(row);
            Cell cell{row.line, row.cells, trim(cell_)};
            if (!cell.text.empty() || separator_ != ' ') ++row.cells;
            if (cell.text.empty()) continue;
            row.filled = row.cells;
            classify(cell);
            visit(cell);
        } while (!ends_line(byte));
        if (row.filled > 0 || row.has_open_quote) return row;
    }
    return std::nullopt;
}

}  // namespace runnel
