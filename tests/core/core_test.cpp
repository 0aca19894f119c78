#include <cmath>

#include "runnel/core/host_array.hpp"
#include "runnel/core/text.hpp"
#include "support/catch.hpp"

using namespace runnel;

TEST_CASE("element counts refuse overflow and negative lengths") {
    CHECK(element_count({}) == 1);
    CHECK(element_count({3, 4}) == 12);
    CHECK(element_count({int64_t{1} << 62, 4, 0}) == 0);
    CHECK_THAT(error_of([] { element_count({1 << 30, 1 << 30, 1 << 30}); }), mentions("too large"));
    CHECK_THAT(error_of([] { element_count({2, -1}); }), mentions("negative"));
}

TEST_CASE("conversion keeps values or names the one that does not fit") {
    const HostArray whole({2, 2}, std::vector<double>{1, -2, 16777217, 0});
    CHECK(convert(whole, DType::int32).values<int32_t>()[2] == 16777217);
    CHECK(convert(whole, DType::complex64).values<std::complex<float>>()[1].real() == -2);
    CHECK_THAT(error_of([&] { convert(whole, DType::uint32); }), mentions("-2 at [0, 1]"));

    const auto refusal = [](double value, DType dtype) {
        return error_of([&] { convert(HostArray({1}, std::vector{value}), dtype); });
    };
    CHECK_THAT(refusal(2.5, DType::int32), mentions("not a whole number"));
    CHECK_THAT(refusal(std::nan(""), DType::int32), mentions("not a whole number"));
    CHECK_THAT(refusal(HUGE_VAL, DType::int32), mentions("out of range"));
    CHECK_THAT(refusal(1e300, DType::float32), mentions("out of range"));
}

TEST_CASE("numbers parse whole or not at all") {
    CHECK(parse_number("+1e6") == 1e6);
    CHECK(parse_number("-.5") == -0.5);
    for (const char* text : {"", "1x", "+-1", "1 2"}) CHECK_FALSE(parse_number(text));
}

TEST_CASE("an unknown name gets the nearest known one, or the list") {
    CHECK(suggest("rat", {"width", "rate"}) == "did you mean 'rate'?");
    CHECK(suggest("speed", {"width", "rate"}) == "known: width, rate");
}
