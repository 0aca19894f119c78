#include "runnel/io/formats/fasta.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/text_reader.hpp"

namespace runnel {
namespace {

/// Appends a line's letters to `sequence`, and returns how many gap marks it dropped.
int64_t append_letters(std::string_view line, int64_t number, std::string& sequence) {
    int64_t gaps = 0;
    for (const char byte : line) {
        const char letter = byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte;
        if ((letter >= 'A' && letter <= 'Z') || letter == '*') {
            sequence += letter;
        } else if (letter == '-' || letter == '.') {
            ++gaps;
        } else if (letter != ' ' && letter != '\t') {
            throw_input_error("line {} has a character that is no letter of a sequence: '{:.60}'",
                              number, line);
        }
    }
    return gaps;
}

void start_sequence(std::string_view header, Fasta& fasta) {
    header = trim(header.substr(1));
    fasta.names.push_back(header.empty()
                              ? std::to_string(fasta.names.size() + 1)
                              : std::string(header.substr(0, header.find_first_of(" \t"))));
    fasta.sequences.emplace_back();
}

/// Reads what follows a FASTQ record's '@' line, and returns how many gaps it dropped. Qualities
/// may start with any character, so only their count tells where they end.
int64_t read_fastq_record(TextReader& text, Fasta& fasta) {
    std::string line;
    int64_t number = 0;
    const auto next_line = [&] {
        number = text.line();
        if (!text.read_line(line))
            throw_input_error("it is cut off inside the read '{}'", fasta.names.back());
        return trim(line);
    };
    int64_t gaps = 0;
    while (!next_line().starts_with('+'))
        gaps += append_letters(line, number, fasta.sequences.back());
    const int64_t letters = std::ssize(fasta.sequences.back()) + gaps;
    int64_t qualities = 0;
    while (qualities < letters) qualities += std::ssize(next_line());
    if (qualities != letters) {
        throw_input_error("line {}: the read '{}' has {} letters, and not as many qualities",
                          number, fasta.names.back(), letters);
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
    bool is_fastq = false;
    for (int64_t number = 1; text.read_line(whole); number = text.line()) {
        const std::string_view line = trim(whole);
        if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
        if (fasta.sequences.empty()) is_fastq = line.starts_with('@');
        if (is_fastq) {
            if (!line.starts_with('@'))
                throw_input_error("line {} should start a read with '@': '{:.60}'", number, line);
            start_sequence(line, fasta);
            gaps += read_fastq_record(text, fasta);
        } else if (line.starts_with('>')) {
            start_sequence(line, fasta);
        } else if (!fasta.sequences.empty()) {
            gaps += append_letters(line, number, fasta.sequences.back());
        } else if (std::ranges::all_of(
                       line, [](unsigned char byte) { return std::isalpha(byte) != 0; })) {
            throw_input_error(
                "line {} comes before any '>' line; give that sequence one, or start a title with "
                "#",
                number);
        } else {
            last_title_line = number;
        }
    }
    if (fasta.sequences.empty())
        throw_input_error(
            "it has no sequence; each starts with a '>' line in FASTA, or '@' in FASTQ");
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
