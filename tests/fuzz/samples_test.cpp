#include <filesystem>

#include "parsers.hpp"
#include "runnel/io/streams/file.hpp"
#include "support/catch.hpp"

using namespace runnel;

// samples/PARSER has inputs for the fuzzer to start from, and those that once showed a fault.
TEST_CASE("each parser takes its good samples, and refuses those named bad") {
    for (const auto& parser : test::parsers()) {
        for (const auto& entry :
             std::filesystem::directory_iterator(std::filesystem::path(SAMPLES) / parser.first)) {
            CAPTURE(entry.path());
            const std::string bytes = read_file(entry.path());
            if (entry.path().filename().string().starts_with("bad")) {
                CHECK_THROWS_AS(parser.second(bytes), InputError);
            } else {
                CHECK_NOTHROW(parser.second(bytes));
            }
        }
    }
}
