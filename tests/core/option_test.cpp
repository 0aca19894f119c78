#include "runnel/core/option.hpp"

#include <array>

#include "support/catch.hpp"

using namespace runnel;

namespace {

const std::vector<OptionSpec> example_specs{
    {"rate", "", OptionType::real, 0.5, 0, 1},
    {"fast", "", OptionType::boolean, 0.0},
    {"mode", "", OptionType::choice, 0.0, {}, {}, {"full", "same"}},
    {"rule", "", OptionType::life_rule, 0.0},
    {"axis", "", OptionType::axis},
    {"shape", "", OptionType::integers},
    {"seed", "", OptionType::seed, std::string("0")},
    {"stream", "", OptionType::stream, std::string("0"), {}, 7}};

}  // namespace

TEST_CASE("every type of option is parsed, checked and formatted") {
    const std::vector<std::array<std::string, 2>> typed_and_formatted{
        {" 1e-1", "0.1"},
        {"Yes", "true"},
        {"SAME", "same"},
        {"23/36", "B36/S23"},
        {"-1", "-1"},
        {"3x4", "3,4"},
        {"18446744073709551615", "18446744073709551615"},
        {"7", "7"}};
    for (size_t index = 0; index < example_specs.size(); ++index) {
        const OptionSpec& spec = example_specs[index];
        const auto& [typed, formatted] = typed_and_formatted.at(index);
        for (const Wording wording : {Wording::op, Wording::param}) {
            const OptionValue value = parse_option(spec, typed, wording);
            CHECK(format_option(spec, check_option(spec, value, wording)) == formatted);
        }
    }
}

TEST_CASE("an op's options have defaults, and take a number for a list or a seed") {
    const Options options("op", example_specs,
                          {{"mode", std::string("same")}, {"shape", 5.0}, {"seed", 12.0}});
    CHECK(options.get<double>("rate") == 0.5);
    CHECK_FALSE(options.get<bool>("fast"));
    CHECK(options.get<int>("mode") == 1);
    CHECK_FALSE(options.find<int>("axis").has_value());
    CHECK(options.list<int>("shape") == std::vector{5});
    CHECK(options.seed("seed") == 12);
}

TEST_CASE("a bad option is refused by name") {
    const auto refusal = [](const std::string& name, const OptionValue& value) {
        return error_of([&] { return Options("op", example_specs, {{name, value}}); });
    };
    CHECK(refusal("rat", 1.0) == "op: unknown option 'rat'; did you mean 'rate'?");
    CHECK(refusal("rate", 2.0) == "rate is 2, and must be at most 1");
    CHECK(refusal("fast", 1.0) == "op: the option 'fast' takes true or false");
    CHECK(refusal("mode", std::string("sane")) == "unknown mode 'sane'; did you mean 'same'?");
    CHECK(refusal("axis", std::vector{0.0, 1.0}) == "'axis' takes one number, not 2");
    CHECK(refusal("shape", 1.5) == "'shape' takes whole numbers up to 2147483647, not 1.5");
    CHECK(refusal("stream", 8.0) == "'stream' is at most 7, not 8");
}
