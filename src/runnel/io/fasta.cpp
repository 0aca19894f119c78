#include "runnel/io/fasta.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/text_reader.hpp"

namespace runnel {
namespace {

/// Returns how many gaps it dropped.
int64_t append_letters(std::string_view line, int64_t number, std::string& sequence) {
    int64_t gaps = 0;
    for (const char byte : line) {
        const char letter = byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte;
        if ((letter >= 'A' && letter <= 'Z') || letter == '*') {
            sequence += letter;
        } else if (letter == '-' || letter == '.') {
            ++gaps;
        } else if (letter != ' ' && letter != '\t') {
            refuse("line {} has a character that is no letter of a sequence: '{:.60}'", number,
                   line);
        }
    }
    return gaps;
}

}  // namespace

Fasta read_fasta(std::istream& input) {
    Fasta fasta;
    TextReader text(input);
    int64_t gaps = 0;
    int64_t last_title_line = 0;
    std::string whole;
    for (int64_t number = 1; text.read_line(whole); ++number) {
        const std::string_view line = trim(whole);
        if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
        if (line.starts_with('>')) {
            const std::string_view header = trim(line.substr(1));
            fasta.names.push_back(header.empty()
                                      ? std::to_string(fasta.names.size() + 1)
                                      : std::string(header.substr(0, header.find_first_of(" \t"))));
            fasta.sequences.emplace_back();
        } else if (!fasta.sequences.empty()) {
            gaps += append_letters(line, number, fasta.sequences.back());
        } else if (std::ranges::all_of(
                       line, [](unsigned char byte) { return std::isalpha(byte) != 0; })) {
            refuse(
                "line {} comes before any '>' line; give that sequence one, or start a title with "
                "#",
                number);
        } else {
            last_title_line = number;
        }
    }
    if (fasta.sequences.empty()) refuse("it has no sequence; in FASTA each starts with a '>' line");
    if (last_title_line > 0)
        fasta.notes.push_back(format_text("skipped the title, down to line {}", last_title_line));
    if (gaps > 0) fasta.notes.push_back(format_text("dropped {} gap marks", gaps));
    const auto empty = std::ranges::find(fasta.sequences, "");
    if (empty != fasta.sequences.end()) {
        fasta.notes.push_back(
            format_text("'{}' has no letters", fasta.names[empty - fasta.sequences.begin()]));
    }
    return fasta;
}

}  // namespace runnel
