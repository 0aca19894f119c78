#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace runnel {

struct Fasta {
    /// The first word of each header, or the sequence's number if it has none.
    std::vector<std::string> names;
    /// The letters of each sequence, in upper case.
    std::vector<std::string> sequences;
    std::vector<std::string> notes;
};

/// Reads FASTA, or FASTQ without its qualities.
/// Sequences hold the letters A to Z and `*`. Blanks, and the `-` and `.` of gaps, are dropped.
Fasta read_fasta(std::istream& input);

}  // namespace runnel
