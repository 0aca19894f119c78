#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace runnel {

/// The score of each letter against each.
struct SubstitutionMatrix {
    /// In upper case.
    std::string letters;
    /// Row by row.
    std::vector<double> scores;
};

/// Reads NCBI's layout: a line of letters, and then a line for each that starts with it. A lower
/// triangle stands for a symmetric matrix.
SubstitutionMatrix read_substitution_matrix(std::istream& input);

const SubstitutionMatrix& blosum62();

/// Those that occur, in upper case and in order.
std::string letters_in(std::span<const std::string> sequences);

}  // namespace runnel
