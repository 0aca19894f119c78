#include "runnel/registry/scoring_choice.hpp"

#include "runnel/core/text.hpp"
#include "runnel/io/streams/gzip.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

constexpr double default_match = 5;
constexpr double default_mismatch = -4;

bool has(std::string_view letters, char letter) {
    return letters.find(letter) != std::string_view::npos;
}

/// Many amino acids' letters are also nucleotide ambiguity codes, so the alphabet alone cannot
/// tell. But ACGTUN make up most of DNA and RNA, and much less than half of a protein.
bool are_nucleotides(std::span<const std::string> sequences) {
    if (letters_in(sequences).find_first_not_of("ACGTUNRYSWKMBDHVX") != std::string::npos)
        return false;
    int64_t lead = 0;
    for (const std::string& sequence : sequences) {
        for (const char letter : sequence) lead += has("ACGTUNacgtun", letter) ? 1 : -1;
    }
    return lead >= 0;
}

SubstitutionMatrix by_equality(const std::string& letters, double match, double mismatch,
                               bool u_is_t) {
    const auto base = [&](char letter) { return u_is_t && letter == 'U' ? 'T' : letter; };
    SubstitutionMatrix matrix{letters};
    for (const char row : letters) {
        for (const char column : letters)
            matrix.scores.push_back(base(row) == base(column) ? match : mismatch);
    }
    return matrix;
}

SubstitutionMatrix for_letters(const std::string& letters, const SubstitutionMatrix& known,
                               std::vector<std::string>& notes) {
    const bool of_proteins = has(known.letters, 'E');
    std::vector<size_t> places;
    for (const char letter : letters) {
        const char stand_in = of_proteins ? 'X' : letter == 'U' ? 'T' : 'N';
        places.push_back(known.letters.find(has(known.letters, letter) ? letter : stand_in));
        if (places.back() == std::string::npos) {
            throw_input_error("align: the matrix has no letter '{}', and no '{}' to stand for it",
                              letter, stand_in);
        }
        if (!has(known.letters, letter)) {
            notes.push_back(
                format_text("the matrix has no '{}', which is scored as '{}'", letter, stand_in));
        }
    }
    SubstitutionMatrix matrix{letters};
    for (const size_t row : places) {
        for (const size_t column : places)
            matrix.scores.push_back(known.scores[row * known.letters.size() + column]);
    }
    return matrix;
}

SubstitutionMatrix load_matrix(const std::string& name) {
    if (lower_case(name) == "blosum62" && !std::filesystem::exists(name)) return blosum62();
    return naming_file(name, [&] { return read_substitution_matrix(*open_data(name)); });
}

}  // namespace

Scoring choose_scoring(const Options& options, std::span<const std::string> queries,
                       std::span<const std::string> targets, std::vector<std::string>& notes) {
    Scoring scoring{{},
                    options.get<double>("gap-open"),
                    options.get<double>("gap-extend"),
                    options.get<int>("mode") == 1};
    const std::string letters = letters_in(std::array{letters_in(queries), letters_in(targets)});
    const auto& name = options.text("matrix");
    const std::optional<double> match = options.find<double>("match");
    const std::optional<double> mismatch = options.find<double>("mismatch");
    if (name != "auto") {
        if (match || mismatch)
            throw_input_error("align: give a matrix, or match and mismatch, not both");
        scoring.matrix = for_letters(letters, load_matrix(name), notes);
        return scoring;
    }
    const bool nucleotides = are_nucleotides(queries) && are_nucleotides(targets);
    if (!nucleotides && !match && !mismatch) {
        notes.emplace_back("these look like proteins, so the matrix is BLOSUM62");
        scoring.matrix = for_letters(letters, blosum62(), notes);
        return scoring;
    }
    const double equal = match.value_or(default_match);
    const double unequal = mismatch.value_or(default_mismatch);
    if (unequal >= equal) {
        throw_input_error(
            "align: mismatch is a score, usually negative, and below match; here they are {} and "
            "{}",
            unequal, equal);
    }
    if (!match || !mismatch)
        notes.push_back(format_text("a match scores {}, and a mismatch {}", equal, unequal));
    scoring.matrix = by_equality(letters, equal, unequal, nucleotides);
    return scoring;
}

}  // namespace runnel
