#include "io/loading.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("a pattern reads the same however it was typed") {
    const std::vector<std::string> spellings{
        "x = 3, y = 3\nbo$2bo$3o!",
        "\xEF\xBB\xBF#N Glider!\r\nX=3,Y=3\r\nBO$2BO$3O!\r\nWho found it?",
        "x = 0, y = 0\nbob$bbo$ooo$!",
        "x = 2, y = 1\nbo$2bo$3o!",
        "x = 3,\ny = 3\nb\no$2\nb o\n#C half way\n$3o\n!",
        "x = 99999999999, y = 99999999999\nbo$2bo$3o!",
        ".A$2.A$3A!",
    };
    for (const std::string& text : spellings) {
        CAPTURE(text);
        const LoadedArray glider = load_bytes("g.RLE", text);
        CHECK(glider.content == Content::pattern);
        CHECK(glider.array.dtype() == DType::int32);
        CHECK(glider.array.shape() == Shape{3, 3});
        CHECK(numbers_of(glider.array) == Numbers{0, 1, 0, 0, 0, 1, 1, 1, 1});
        CHECK(glider.params.empty());
    }
}

TEST_CASE("a pattern's header gives its margins and its rule") {
    const LoadedArray loaded =
        load_bytes("g.rle", "x = 20, y = 4, Rule = b3/s23:T40,30\n2$1\n2o!", {DType::float32});
    CHECK(loaded.array.shape() == Shape{4, 20});
    CHECK(loaded.array.values<float>()[2 * 20 + 11] == 1);
    CHECK(sum_of(loaded.array) == 12);
    CHECK(loaded.params.at("rule") == "b3/s23:T40,30");
    CHECK(load_bytes("g.rle", "#r 23/3\no!").params.at("rule") == "23/3");
    CHECK_THAT(load_bytes("g.rle", "x = 1, y = 1\n2o!").notes.at(0), mentions("x = 2, y = 1"));
}

TEST_CASE("a faulty pattern is refused with the cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"x = 3, y = 3\nbo$2bo$3o", "no closing '!'"},
        {"x = 3, y = 1, rule = WireWorld\nABC!", "multi-state"},
        {"x = 3, y = 1\n.AB!", "multi-state"},
        {"x = 3, y = 1\n3B!", "multi-state"},
        {"99999999999999999999999o!", "limit"},
        {"1000000$1000000o!", "limit"},
        {"x = 40000, y = 40000\no!", "limit of 1073741824"},
        {"0o!", "length 0"},
        {"x = three, y = 3\no!", "'three'"},
        {"x = 3, y = 3\nbo$\n*o!", "line 3"},
    };
    for (const auto& [text, cause] : cases) CHECK_THAT(refusal_of("g.rle", text), mentions(cause));
}

TEST_CASE("patterns are written in the usual form") {
    const HostArray cells({4, 3}, std::vector{0, 1, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0});
    CHECK(saved_bytes("g.rle", cells, {{"rule", "B3/S23"}}) ==
          "x = 3, y = 4, rule = B3/S23\nbo2$3o!\n");
    CHECK_THAT(error_of([] {
                   saved_bytes("g.rle", HostArray({1, 2}, std::vector{1, 2}));
               }),
               mentions("[0, 1] is 2"));
}

TEST_CASE("public patterns", "[data]") {
    const std::vector<std::tuple<std::string, std::string, double>> files{
        {"gosperglidergun", "B3/S23", 36},  {"gosperglidergun_x0y0", "B3/S23", 36},
        {"rpentomino", "B3/S23", 5},        {"diehard", "B3/S23", 7},
        {"bheptomino", "B3/S23", 7},        {"glider", "B3/S23", 5},
        {"highlife_bomber", "B36/S23", 19}, {"seeds_moon", "B2/S", 4},
        {"centinal", "B3/S23", 70},         {"blom", "B3/S23", 13},
        {"coral", "B3/S45678", 105},
    };
    for (const auto& [name, rule, cells] : files) {
        const LoadedArray loaded = load_array(data_file("life/" + name + ".rle"));
        CHECK(loaded.params.at("rule") == rule);
        CHECK(sum_of(loaded.array) == cells);
        CHECK(loaded.notes.empty());
    }
    CHECK(numbers_of(load_array(data_file("life/gosperglidergun_x0y0.rle")).array) ==
          numbers_of(load_array(data_file("life/gosperglidergun.rle")).array));
}
