#include "runnel/render/volume_picture.hpp"

#include <cmath>
#include <numbers>

#include "render/pictures.hpp"

namespace runnel::test {
namespace {

constexpr int side = 16;

/// One pixel to a cell.
Pixels drawn(const HostArray& cells, bool packed, double yaw, float opacity) {
    const ViewSettings settings{.width = side,
                                .height = side,
                                .colormap = "grey",
                                .range = ValueRange{0, 1},
                                .opacity = opacity,
                                .camera = Camera{{7.5, 7.5, 7.5}, side, yaw}};
    return pixels_of(draw_volume(device(), {stored(cells, packed), 1}, settings));
}

}  // namespace

TEST_CASE("light through a uniform block follows Beer and Lambert's law") {
    HostArray block(DType::float32, {side, side, side});
    std::ranges::fill(block.values<float>(), 0.5F);
    const double passes = std::exp(-0.5 * 0.5 * 4);
    const double expected = 127.5 * (1 - passes) + red_of(margin_color) * passes;
    for (const uint32_t pixel : drawn(block, GENERATE(false, true), 0, 4)) {
        CHECK(red_of(pixel) == Approx(expected).margin(1));
    }
}

TEST_CASE("a cell shows where the camera sees it, and NaN in its own colour") {
    HostArray cells(DType::float32, {side, side, side});
    float& cell = cells.values<float>()[(2 * side + 5) * side + 11];
    cell = 1;
    const auto brightest = [&](double yaw) {
        const Pixels pixels = drawn(cells, false, yaw, 1000);
        return std::ranges::max_element(pixels, {}, red_of) - pixels.begin();
    };
    CHECK(brightest(0) == 5 * side + 11);
    // After a quarter turn, z runs to the left.
    CHECK(brightest(std::numbers::pi / 2) == 5 * side + 13);
    cell = std::nanf("");
    CHECK(drawn(cells, false, 0, 1000)[5 * side + 11] == not_finite_color);
}

TEST_CASE("a lattice is gathered across storage blocks") {
    // Past the 16 MiB of a strict device.
    const HostArray grid = random_array<double>({130, 131, 132}, 3);
    const Lattice lattice{{1, 0, 2}, {3, 2, 4}, {65, 130, 42}};
    std::vector<double> expected;
    for (const int z : {2, 44, 86, 128}) {
        for (const int y : {0, 130}) {
            for (const int x : {1, 66, 131})
                expected.push_back(grid.values<double>()[(z * 131 + y) * 132 + x]);
        }
    }
    const GridArray field(stored(grid, GENERATE(false, true)), 1);
    CHECK(same_bits(download(device(), gather(device(), field, lattice)),
                    HostArray({4, 2, 3}, expected)));
}

}  // namespace runnel::test
