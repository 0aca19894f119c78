#include "runnel/io/fasta.hpp"

#include <sstream>

#include "loading.hpp"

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
