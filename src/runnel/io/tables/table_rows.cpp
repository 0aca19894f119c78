#include "runnel/io/tables/table_rows.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr std::string_view empty_quotes = R"("")";
constexpr std::string_view unicode_minus = "\xE2\x88\x92";
constexpr std::string_view en_dash = "\xE2\x80\x93";
constexpr std::string_view windows_en_dash = "\x96";
constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view latin1_no_break_space = "\xA0";
constexpr std::string_view narrow_space = "\xE2\x80\xAF";

/// Whether the cell is a bound such as "<0.1" or "<LOD". The mean "<x>" is not.
bool is_bound(std::string_view text) {
    return text.size() > 1 && !text.ends_with('>') &&
           (text[0] == '<' || text[0] == '>' || text.starts_with("≤") || text.starts_with("≥"));
}

bool marks_missing_value(std::string_view text) {
    static constexpr auto marks = std::to_array<std::string_view>(
        {"NA",   "N/A",     "n/a",     "N.A.",  "n.a.",  "n.a",    "<NA>",  "ND",   "N/D",
         "n/d",  "N.D.",    "n.d.",    "BDL",   "bdl",   "null",   "NULL",  "None", "none",
         "-",    "--",      "---",     "–",     "—",     ".",      "..",    "...",  "?",
         "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"});
    return text == empty_quotes || is_bound(text) || std::ranges::find(marks, text) != marks.end();
}

/// Whether the cell is a label such as "#17" or "#ff0000".
bool is_hash_and_digits(std::string_view text) {
    return text.size() > 1 &&
           text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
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
        const std::string plain = with_plain_spelling(cell.text);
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

std::string with_plain_spelling(std::string_view text) {
    std::string plain = replace_all(std::string(text), unicode_minus, "-");
    // Word processors set a minus as an en dash. Within a cell it marks a range.
    for (const std::string_view dash : {en_dash, windows_en_dash}) {
        if (plain.starts_with(dash)) plain.replace(0, dash.size(), "-");
    }
    for (const std::string_view space : {no_break_space, narrow_space, latin1_no_break_space}) {
        plain = replace_all(std::move(plain), space, " ");
    }
    if (!plain.ends_with(',')) std::ranges::replace(plain, ',', '.');
    const size_t exponent = plain.find_first_of("dD", plain.find('.'));
    if (exponent != std::string::npos) plain[exponent] = 'e';
    return std::string(trim(plain));
}

CellKind kind_of_cell(std::string_view text) {
    Cell cell{.text = text};
    classify(cell);
    return cell.kind;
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
    if (cell_.size() < max_cell_length_) {
        cell_ += static_cast<char>(byte);
    } else if (!is_padding(byte)) {
        cell_.back() = '~';  // A number must not pass with its end missing.
    }
}

/// Reads a quoted cell into `cell_`, and returns the byte after the closing quote.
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

/// Reads the next cell into `cell_`, and returns the byte that ended it.
int RowReader::read_cell(Row& row) {
    cell_.clear();
    const bool first = row.cells == 0;
    int byte = text_.get();
    while (is_padding(byte) || (byte == '#' && first && row.line == uncommented_line_)) {
        byte = text_.get();
    }
    const bool has_hash = byte == '#' && (first ? !starts_with_hash_label_ : separator_ == ' ');
    is_quoted_ = byte == '"';
    if (is_quoted_) {
        byte = read_quoted(row);
        // This is how pandas writes a missing value in a table of one column.
        if (first && cell_.empty() && ends_line(byte)) cell_ = empty_quotes;
    }
    for (; !ends_cell(byte); byte = text_.get()) {
        // Within a cell only a number can end in a comment, since a name may hold a '#'.
        if (byte == '#' && cell_.ends_with(' ') && parse_number(with_plain_spelling(cell_))) break;
        append(byte);
    }
    const bool is_color = !first && cell_.size() == 7 && is_hash_and_digits(cell_);
    if (has_hash && !is_color && !marks_missing_value(trim(cell_))) return skip_comment(byte, row);
    if (byte == '#') {
        while (!ends_line(byte)) byte = text_.get();
    }
    return byte;
}

/// `cell_` holds the start of the comment, and `byte` follows it. Returns the byte that ends the
/// line.
int RowReader::skip_comment(int byte, const Row& row) {
    has_comment_ = row.cells == 0;
    const bool may_be_row = has_comment_ && row.line >= hash_rows_.first_line && cell_.size() > 1 &&
                            std::string_view(" \t#").find(cell_[1]) == std::string_view::npos;
    if (may_be_row) hash_line_ = cell_;
    cell_.clear();
    for (; !ends_line(byte); byte = text_.get()) {
        if (may_be_row) hash_line_ += static_cast<char>(byte);
    }
    return byte;
}

/// Visits `hash_line_` if it has the form of a row. One that lacks only the right length counts, so
/// that it is refused as ragged.
std::optional<Row> RowReader::read_hash_row(int64_t line, const CellVisitor& visit) const {
    const auto split_line = [&](const CellVisitor& visit_cell) {
        std::istringstream text(hash_line_);
        RowReader reader(text, separator_);
        reader.starts_with_hash_label_ = true;
        reader.max_cell_length_ = max_cell_length_;
        return reader.next(visit_cell).value_or(Row{});
    };
    int64_t values = 0;
    bool has_plain_label = false;
    Row row = split_line([&](const Cell& cell) {
        if (cell.column == 0) has_plain_label = is_hash_and_digits(cell.text);
        values += cell.column > 0 && cell.kind != CellKind::text ? 1 : 0;
    });
    const bool is_row = row.cells == hash_rows_.cells ? values > 0 || has_plain_label
                        : hash_rows_.cells == 0       ? values > 0
                                                      : values > 0 && separator_ != ' ' &&
                                                      (has_plain_label || values == row.filled - 1);
    if (!is_row) return std::nullopt;
    split_line([&](Cell cell) {
        cell.line = line;
        visit(cell);
    });
    row.line = line;
    row.blank_line_above = last_blank_line_;
    return row;
}

std::optional<Row> RowReader::next(const CellVisitor& visit) {
    for (int byte = '\n'; byte != TextReader::end;) {
        Row row{.line = text_.line(), .blank_line_above = last_blank_line_};
        hash_line_.clear();
        has_comment_ = false;
        do {
            byte = read_cell(row);
            Cell cell{.line = row.line,
                      .column = row.cells,
                      .text = trim(cell_),
                      .is_quoted = is_quoted_};
            if (!cell.text.empty() || separator_ != ' ') ++row.cells;
            if (cell.text.empty()) continue;
            row.filled = row.cells;
            classify(cell);
            visit(cell);
        } while (!ends_line(byte));
        if (row.filled > 0 || row.has_open_quote) return row;
        if (!hash_line_.empty()) {
            if (const std::optional<Row> labeled = read_hash_row(row.line, visit)) return labeled;
        }
        (has_comment_ ? last_comment_line_ : last_blank_line_) = row.line;
    }
    return std::nullopt;
}

}  // namespace runnel
