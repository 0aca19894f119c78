#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace runnel {

/// The score for aligning each pair of letters.
struct SubstitutionMatrix {
    /// The letters of the rows and columns, in upper case.
    std::string letters;
    /// The square matrix of scores, row by row.
    std::vector<double> scores;
};

/// Reads NCBI's layout: a line of letters, and then a line for each that starts with it. A lower
/// triangle stands for a symmetric matrix.
SubstitutionMatrix read_substitution_matrix(std::istream& input);

const SubstitutionMatrix& blosum62();

/// The distinct letters of the sequences, in upper case and sorted.
std::string letters_in(std::span<const std::string> sequences);

}  // namespace runnel
