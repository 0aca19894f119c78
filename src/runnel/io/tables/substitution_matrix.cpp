#include "runnel/io/tables/substitution_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "runnel/core/embedded.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/io/tables/table_rows.hpp"

namespace runnel {
namespace {

/// The letter that is the whole cell, in upper case; or 0.
char letter_of(std::string_view cell) {
    const int letter = cell.size() == 1 ? std::toupper(static_cast<unsigned char>(cell[0])) : 0;
    return (letter >= 'A' && letter <= 'Z') || letter == '*' ? static_cast<char>(letter) : '\0';
}

std::vector<double> scores_in(std::span<const std::string_view> cells, int64_t line) {
    std::vector<double> scores;
    for (const std::string_view cell : cells) {
        scores.push_back(parse_typed_number(cell).value_or(NAN));
        if (!std::isfinite(scores.back()))
            throw_input_error("line {}: '{:.40}' is not a score", line, cell);
    }
    return scores;
}

SubstitutionMatrix joined(const std::string& letters,
                          const std::vector<std::vector<double>>& rows) {
    const bool is_triangle = rows[0].size() == 1;
    for (size_t row = 0; row < rows.size(); ++row) {
        const size_t wanted = is_triangle ? row + 1 : rows.size();
        if (rows[row].size() == wanted) continue;
        throw_input_error("it has {} scores for '{}', and needs {}", rows[row].size(), letters[row],
                          wanted);
    }
    SubstitutionMatrix matrix{letters};
    for (size_t row = 0; row < rows.size(); ++row) {
        for (size_t column = 0; column < rows.size(); ++column) {
            matrix.scores.push_back(column < rows[row].size() ? rows[row][column]
                                                              : rows[column][row]);
        }
    }
    return matrix;
}

}  // namespace

SubstitutionMatrix read_substitution_matrix(std::istream& input) {
    TextReader text(input);
    std::string letters;
    std::vector<std::vector<double>> rows;
    std::string line;
    for (int64_t number = 1; text.read_line(line); ++number) {
        // A CSV file may quote any cell, and among its letters no comma is a decimal mark.
        std::erase(line, '"');
        if (letters.empty()) std::ranges::replace(line, ',', ' ');
        const std::vector<std::string_view> cells =
            loose_cells(std::string_view(line).substr(0, line.find('#')));
        if (cells.empty()) continue;
        if (letters.empty()) {
            // What comes before the line of letters is a title.
            if (cells.size() < 2 || !std::ranges::all_of(cells, letter_of)) continue;
            std::ranges::transform(cells, std::back_inserter(letters), letter_of);
            rows.resize(letters.size());
            continue;
        }
        const size_t row = letters.find(letter_of(cells[0]));
        if (row == std::string::npos || !rows[row].empty()) {
            throw_input_error(
                "line {} should start with a letter that has no row yet, not '{:.40}'", number,
                cells[0]);
        }
        rows[row] = scores_in(std::span(cells).subspan(1), number);
    }
    if (letters.empty())
        throw_input_error("a matrix starts with a line of its letters, and it has none");
    return joined(letters, rows);
}

const SubstitutionMatrix& blosum62() {
    static const SubstitutionMatrix matrix = [] {
        std::istringstream text{std::string(embedded_files().at("assets/matrices/blosum62.txt"))};
        return read_substitution_matrix(text);
    }();
    return matrix;
}

std::string letters_in(std::span<const std::string> sequences) {
    std::array<bool, 256> seen{};
    for (const std::string& sequence : sequences) {
        for (const unsigned char letter : sequence) seen[letter] = true;
    }
    std::string letters;
    for (int letter = 0; letter < 256; ++letter) {
        if (std::toupper(letter) == letter && (seen[letter] || seen[std::tolower(letter)])) {
            letters += static_cast<char>(letter);
        }
    }
    return letters;
}

}  // namespace runnel
