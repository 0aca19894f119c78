#include "runnel/sketch/load/toml_value.hpp"

#include "runnel/core/format.hpp"
#include "support/catch.hpp"

using namespace runnel;

namespace {

/// UTF-8 for U+0080 to U+07FF.
std::string two_byte_character(int code) {
    return {static_cast<char>(0xC0 | code >> 6), static_cast<char>(0x80 | (code & 0x3F))};
}

}  // namespace

TEST_CASE("accented, Greek and Cyrillic letters are kept in quotes and refused outside them") {
    for (int code = 0xA1; code < 0x800; ++code) {
        CAPTURE(code);
        const std::string letter = two_byte_character(code);
        for (const std::string& line :
             {letter + " = 1", "a" + letter + " = 1", "a = 2" + letter, "a = 2'" + letter + "'",
              "a = [" + letter + "]", "[" + letter + "]"}) {
            CHECK_THAT(error_of([&] { parse_toml("b = 1\n" + line, "a.toml"); }),
                       mentions("a.toml:2"));
        }
        // After a line's closing backslash, the parser looks for white space to drop.
        const TomlValue read = parse_toml(
            format_text("a = '{0}' # {0}\nb = \"\"\"x\\\n  {0}\"\"\"", letter), "a.toml");
        CHECK(read.at("a").text() == letter);
        CHECK(read.at("b").text() == "x" + letter);
    }
}

TEST_CASE("a manifest may start with a byte order mark, and must be UTF-8") {
    CHECK(parse_toml("\xEF\xBB\xBF'größe' = 'あ ö?'", "a.toml").at("größe").text() == "あ ö?");
    CHECK_THAT(error_of([] { parse_toml("\ngröße = 1", "a.toml"); }),
               mentions("a.toml:2") && mentions("a character that needs quotes"));
    CHECK_THAT(error_of([] { parse_toml("a = 'gr\xF6n'", "a.toml"); }), mentions("utf-8"));
}
