#include "runnel/io/formats/fasta.hpp"

#include <sstream>

#include "io/loading.hpp"
#include "runnel/io/tables/substitution_matrix.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

Fasta sequences_in(const std::string& text) {
    std::istringstream input(text);
    return read_fasta(input);
}

}  // namespace

TEST_CASE("FASTQ qualities may start with any character, and span lines") {
    const Fasta reads =
        sequences_in("@r1 first\r\nACgt\r\n+\r\n@>#;\r\n\n@r2\nAC\nG\n+r2\n#\n+@\n");
    CHECK(reads.names == std::vector<std::string>{"r1", "r2"});
    CHECK(reads.sequences == std::vector<std::string>{"ACGT", "ACG"});
}

TEST_CASE("a damaged FASTQ file is refused with the cause") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"@r1\nACGT\n+\nII", "cut off inside the read 'r1'"},
        {"@r1\nACGT\n+\nIII\n@r2\nA\n+\nI\n", "line 5"},
        {"@r1\nA\n+\nI\nACGT\n", "line 5 should start a read"},
        {"@r1\nA\n@r2\nA\n", "line 3"},
    }));
    CHECK_THAT(error_of([&file = text] { sequences_in(file); }), mentions(cause));
}

TEST_CASE("a score matrix loads as spreadsheets and R save it") {
    std::istringstream input(
        GENERATE(",A ,C \nA,5,-4\nC,-3,6\n", "\"\",\"A\",\"C\"\n\"A\",5,-4\n\"C\",\"-3\",\"6\"\n"));
    const SubstitutionMatrix matrix = read_substitution_matrix(input);
    CHECK(matrix.letters == "AC");
    CHECK(matrix.scores == Numbers{5, -4, -3, 6});
}
