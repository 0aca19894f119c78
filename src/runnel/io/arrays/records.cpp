#include "runnel/io/arrays/records.hpp"

#include <cmath>
#include <ostream>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/arrays/array_builder.hpp"

namespace runnel {
namespace {

std::string as_cell(std::string text, char separator) {
    const size_t start = text.find_first_not_of(" \t\r\n");
    const bool is_formula = start != std::string::npos &&
                            std::string_view("=+-@").find(text[start]) != std::string_view::npos &&
                            !std::isfinite(parse_number(text).value_or(NAN));
    if (is_formula) text.insert(0, "'");
    // A spreadsheet may split at any of these, whatever the extension.
    const bool needs_quotes =
        text.find_first_of(",;\t\"\r\n") != std::string::npos || text.starts_with('#') ||
        (separator == ' ' && (text.empty() || text.find(' ') != std::string::npos));
    return needs_quotes ? '"' + replace_all(std::move(text), "\"", "\"\"") + '"' : text;
}

}  // namespace

void write_records(std::ostream& output, const Records& records, char separator) {
    std::string line;
    const auto add = [&](const std::string& cell) { (line += cell) += separator; };
    const auto end_line = [&] {
        line.back() = '\n';
        output << line;
        line.clear();
    };
    for (const auto* names : {&records.text_names, &records.number_names}) {
        for (const std::string& name : *names) add(as_cell(name, separator));
    }
    end_line();
    const size_t width = records.number_names.size();
    visit_real_values(records.numbers, [&](auto values) {
        for (int64_t row = 0; row < records.numbers.shape()[0]; ++row) {
            for (size_t column = 0; column < records.text_names.size(); ++column) {
                add(as_cell(records.text(row, column), separator));
            }
            // Adding 0 turns -0 into 0.
            for (const auto value : values.subspan(row * width, width))
                add(format_text("{}", value + 0));
            end_line();
        }
    });
}

}  // namespace runnel
