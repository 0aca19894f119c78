#include "runnel/render/particle_picture.hpp"

#include <cmath>

#include "render/pictures.hpp"

namespace runnel::test {
namespace {

constexpr int width = 120;
constexpr int height = 100;
constexpr uint32_t black = 0xff000000;
/// One unit to a pixel, with x = 0 at column 10.
const ViewSettings fixed_frame{width, height, "grey", ValueRange{0, height}};

Pixels drawn(const std::vector<float>& coordinates, const ViewSettings& settings = fixed_frame,
             int components = 2, bool packed = false) {
    const HostArray positions({std::ssize(coordinates) / components, components}, coordinates);
    return pixels_of(draw_particles(device(), stored(positions, packed, components), settings));
}

int brightness(const Pixels& pixels, int x, int y, int row_length = width) {
    return red_of(pixels.at(y * row_length + x));
}

}  // namespace

TEST_CASE("a particle is a round glow at its position") {
    const int components = GENERATE(2, 3, 4);
    const bool packed = GENERATE(false, true);
    std::vector<float> position{20.5, 70.5, 123, 456};
    position.resize(components);
    const Pixels pixels = drawn(position, fixed_frame, components, packed);
    CHECK(brightness(pixels, 30, 70) == 255);
    for (int step = 1; step <= 3; ++step) {
        const int right = brightness(pixels, 30 + step, 70);
        CHECK(right > 0);
        CHECK(right < brightness(pixels, 30 + step - 1, 70));
        CHECK(right == brightness(pixels, 30 - step, 70));
        CHECK(right == brightness(pixels, 30, 70 + step));
        CHECK(right == brightness(pixels, 30, 70 - step));
    }
    CHECK(std::ranges::count(pixels, black) > width * height - 15 * 15);
}

TEST_CASE("a turned camera sees depth") {
    ViewSettings settings = fixed_frame;
    settings.camera = Camera{.span = height, .yaw = std::acos(0.0)};
    CHECK(brightness(drawn({999, 10.5, -20.5}, settings, 3), 80, 60) == 255);
}

TEST_CASE("light adds up, and particles that are lost add none") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const Pixels pixels = drawn({20.5, 20.5, 20.5, 20.5, 70.5, 20.5, 1e30, 50, nan, 50});
    CHECK(brightness(pixels, 32, 20) > brightness(pixels, 82, 20));
    CHECK(brightness(pixels, 82, 20) > 0);
    const Pixels darkness(size_t{width} * height, black);
    CHECK(drawn({1e30, 50, nan, 50, 50, -40}) == darkness);
    CHECK(drawn({}, {width, height}) == darkness);
}

TEST_CASE("the frame follows the bulk of the particles, not a stray") {
    std::vector<float> coordinates{1e6, -1e6};
    for (int copy = 0; copy < 100; ++copy) {
        coordinates.insert(coordinates.end(), {1000, -7, 1002, -6});
    }
    // The two clusters span four fifths of the width, so a unit is 48 pixels.
    const Pixels pixels = drawn(coordinates, {width, height, "grey"});
    CHECK(brightness(pixels, 12, 26) == 255);
    CHECK(brightness(pixels, 108, 74) == 255);
    CHECK(brightness(pixels, 12, 74) == 0);
    CHECK(brightness(pixels, 60, 50) == 0);
}

TEST_CASE("particles and their picture may pass the storage block limit") {
    constexpr int side = 2100;
    // Past the 16 MiB of a strict device. Only those at the end are in view: a column of dots.
    std::vector<float> coordinates(size_t{4} << 20, -100);
    for (int y = 0; y < side; ++y) {
        coordinates.insert(coordinates.end(), {50.5, static_cast<float>(y) + 0.5F, 0, 0});
    }
    const Pixels pixels = drawn(coordinates, {side, side, "grey", ValueRange{0, side}}, 4);
    const int expected = brightness(pixels, 50, 100, side);
    CHECK(expected > 0);
    int equal_rows = 0;
    for (int y = 100; y < side - 20; ++y) equal_rows += brightness(pixels, 50, y, side) == expected;
    CHECK(equal_rows == side - 120);
}

}  // namespace runnel::test
