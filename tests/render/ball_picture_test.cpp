#include "runnel/render/ball_picture.hpp"

#include <numbers>

#include "render/pictures.hpp"

namespace runnel::test {

TEST_CASE("a ball is a disc of its colour, and hides one behind it in either order") {
    const bool packed = GENERATE(false, true);
    const auto drawn = [&](const std::vector<float>& positions, const std::vector<float>& colors) {
        const int64_t count = std::ssize(colors);
        const Balls balls{10, {stored({{count}, colors}, packed), 1}};
        return pixels_of(draw_balls(device(), stored({{count, 3}, positions}, packed, 3), balls,
                                    {64, 64, "grey", ValueRange{0, 64}}));
    };
    const Pixels bright = drawn({30, 20, -5}, {1});
    const Pixels dim = drawn({30, 20, 25}, {0.5});
    CHECK(std::ranges::count_if(bright, red_of) == Approx(100 * std::numbers::pi).epsilon(0.03));
    CHECK(red_of(dim.at(20 * 64 + 30)) == Approx(red_of(bright.at(20 * 64 + 30)) / 2).margin(2));

    const Pixels both = drawn({30, 20, -5, 30, 20, 25}, {1, 0.5});
    CHECK(both == bright);
    CHECK(drawn({30, 20, 25, 30, 20, -5}, {0.5, 1}) == both);
}

}  // namespace runnel::test
