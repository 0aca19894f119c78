#include "runnel/render/field_picture.hpp"

#include <cmath>
#include <numeric>

#include "render/pictures.hpp"

namespace runnel::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

constexpr uint32_t grey(uint32_t level) {
    return 0xff000000 | level * 0x010101;
}

Pixels drawn(const HostArray& field, bool packed, const ViewSettings& settings,
             int components = 1) {
    return pixels_of(draw_field(device(), stored(field, packed, components), components, settings));
}

/// The mean of the grid over each pixel's rectangle, by integrating in float64.
std::vector<double> area_means(const HostArray& grid, int width, int height) {
    const auto rows = static_cast<double>(grid.shape()[0]);
    const auto columns = static_cast<double>(grid.shape()[1]);
    const std::span<const float> cells = grid.values<float>();
    const auto overlap = [](int64_t cell, double begin, double end) {
        const auto edge = static_cast<double>(cell);
        return (std::min(edge + 1, end) - std::max(edge, begin)) / (end - begin);
    };
    std::vector<double> means;
    for (int y = 0; y < height; ++y) {
        const double top = y * rows / height;
        const double bottom = (y + 1) * rows / height;
        for (int x = 0; x < width; ++x) {
            const double left = x * columns / width;
            const double right = (x + 1) * columns / width;
            double mean = 0;
            for (auto j = static_cast<int64_t>(top); static_cast<double>(j) < bottom; ++j) {
                for (auto i = static_cast<int64_t>(left); static_cast<double>(i) < right; ++i) {
                    mean += cells[j * grid.shape()[1] + i] * overlap(i, left, right) *
                            overlap(j, top, bottom);
                }
            }
            means.push_back(mean);
        }
    }
    return means;
}

/// In grey levels, for a range of -1 to 1. Rounding to a byte alone gives up to 0.5.
double largest_difference(const Pixels& pixels, const std::vector<double>& means) {
    REQUIRE(pixels.size() == means.size());
    double largest = 0;
    for (size_t at = 0; at < pixels.size(); ++at) {
        largest = std::max(largest, std::abs(red_of(pixels[at]) - 127.5 * (means[at] + 1)));
    }
    return largest;
}

constexpr double rounding = 0.6;

}  // namespace

TEST_CASE("a pixel is the mean of the cells under it") {
    struct Case {
        Shape grid;
        int width;
        int height;
    };
    const std::vector<Case> cases{
        {{7, 13}, 13, 7}, {{7, 13}, 39, 21},    {{14, 26}, 39, 21}, {{21, 39}, 26, 14},
        {{1, 1}, 3, 3},   {{310, 530}, 53, 31}, {{600, 300}, 1, 2},  // More cells to a pixel than
                                                                     // llvmpipe lets one loop take.
    };
    const bool packed = GENERATE(false, true);
    for (const auto& [shape, width, height] : cases) {
        CAPTURE(packed, shape, width, height);
        HostArray grid = random_array<float>(shape, 1);
        // A slope, so that the means of many cells still differ.
        float slope = -0.5;
        for (float& cell : grid.values<float>()) {
            cell = cell / 2 + slope;
            slope += 1 / static_cast<float>(grid.size());
        }
        const Pixels pixels = drawn(grid, packed, {width, height, "grey", ValueRange{-1, 1}});
        CHECK(largest_difference(pixels, area_means(grid, width, height)) < rounding);
    }
}

TEST_CASE("fields and pictures may pass the storage block limit") {
    // Both are past the 16 MiB of a strict device, and the field is past 2^24 cells.
    const HostArray grid = random_array<float>({4100, 4100}, 2);
    const Pixels pixels = drawn(grid, false, {2100, 2100, "grey"});
    CHECK(largest_difference(pixels, area_means(grid, 2100, 2100)) < rounding);
}

TEST_CASE("a long line is averaged across windows") {
    HostArray line(DType::float32, {(1 << 24) + 2});
    const std::span<float> cells = line.values<float>();
    std::ranges::fill(cells.last(cells.size() / 3), 1.0F);
    const bool packed = GENERATE(false, true);
    CHECK(drawn(line, packed, {2, 2, "grey"}) == Pixels{grey(0), grey(170), grey(0), grey(170)});
}

TEST_CASE("the automatic range spans every cell type") {
    const bool packed = GENERATE(false, true);
    const ViewSettings settings{3, 1, "grey"};
    const Pixels expected{grey(51), grey(255), grey(0)};
    const auto line = [&]<typename T>(const std::vector<T>& cells) {
        return drawn(HostArray({3}, cells), packed, settings);
    };
    CHECK(line(std::vector<float>{-1, 3, -2}) == expected);
    CHECK(line(std::vector<int32_t>{-2'000'000'004, -2'000'000'000, -2'000'000'005}) == expected);
    CHECK(line(std::vector<uint32_t>{4'000'000'001, 4'000'000'005, 4'000'000'000}) == expected);
    CHECK(line(std::vector<double>{1e12 + 1, 1e12 + 5, 1e12}) == expected);

    const auto vectors = [&](int components, const std::vector<float>& values) {
        return drawn(HostArray({3, components}, values), packed, settings, components);
    };
    CHECK(vectors(2, {3e30, -4e30, 7e30, 24e30, 0, 0}) == expected);
    CHECK(vectors(3, {1, 2, -2, 2, 10, 11, 0, 0, 0}) == expected);
    CHECK(vectors(4, {1, 1, 1, -1, 1, 1, 7, 7, 0, 0, 0, 0}) == expected);
}

TEST_CASE("colours follow the map, and NaN and infinity have their own") {
    const HostArray line({7}, std::vector<float>{0, 4, 0.25, nan, -infinity, 8, 2});
    // Viridis at 0, 1/2, 1/32, 1 and 1/4, with red in the lowest byte.
    CHECK(drawn(line, false, {7, 1}) == Pixels{0xff540144, 0xff8c9121, 0xff5e0c45, not_finite_color,
                                               not_finite_color, 0xff25e7fd, 0xff8b523b});
    CHECK(drawn(line, false, {1, 1}) == Pixels{not_finite_color});
    const HostArray doubles({3}, std::vector<double>{9, HUGE_VAL, -9});
    CHECK(drawn(doubles, true, {3, 1, "grey", ValueRange{1, 0}}) ==
          Pixels{grey(0), not_finite_color, grey(255)});
    CHECK(drawn(HostArray(DType::float32, {2, 2}), false, {1, 1, "coolwarm"}) ==
          Pixels{grey(0xdd)});
}

TEST_CASE("a log scale spaces decades evenly, and leaves out what is not above zero") {
    const ViewSettings settings{.width = 5, .height = 1, .colormap = "grey", .log_scale = true};
    const Pixels expected{grey(0), grey(85), grey(255), grey(0), grey(0)};
    CHECK(drawn(HostArray({5}, std::vector<float>{0.1, 1, 100, 0, -5}), false, settings) ==
          expected);
    CHECK(drawn(HostArray({5}, std::vector<double>{1e200, 1e201, 1e203, 0, -5}), true, settings) ==
          expected);
}

TEST_CASE("a region of one component fills the picture") {
    const bool packed = GENERATE(false, true);
    const HostArray vectors({2, 3, 2}, std::vector<float>{9, 0, 9, 5, 9, 5, 9, 5, nan, 1, 9, 3});
    const ViewSettings settings{.width = 2,
                                .height = 2,
                                .colormap = "grey",
                                .component = 1,
                                .region = CellRegion{{1, 1}, {2, 1}}};
    CHECK(drawn(vectors, packed, settings, 2) == Pixels{grey(51), grey(153), grey(51), grey(153)});
}

TEST_CASE("a slice can lie across any axis") {
    const bool packed = GENERATE(false, true);
    std::vector<int32_t> cells(size_t{2} * 3 * 4);
    std::iota(cells.begin(), cells.end(), 0);
    const auto slice = [&](int axis, int64_t place, int width, int height) {
        Pixels pixels = drawn(HostArray({2, 3, 4}, cells), packed,
                              {.width = width,
                               .height = height,
                               .colormap = "grey",
                               .range = ValueRange{0, 255},
                               .slice_axis = axis,
                               .slice = place});
        std::ranges::transform(pixels, pixels.begin(), red_of);
        return pixels;
    };
    CHECK(slice(0, 3, 3, 2) == Pixels{3, 7, 11, 15, 19, 23});
    CHECK(slice(1, 1, 4, 2) == Pixels{4, 5, 6, 7, 16, 17, 18, 19});
    CHECK(slice(2, 0, 4, 3) == Pixels(cells.begin(), cells.begin() + 12));
}

TEST_CASE("a volume shows its middle slice, centred, with square cells") {
    const bool packed = GENERATE(false, true);
    const HostArray volume({3, 2, 1}, std::vector<float>{-9, nan, 1, 2, 9, 9});
    const uint32_t margin = margin_color;
    CHECK(drawn(volume, packed, {3, 2, "grey"}) ==
          Pixels{margin, grey(0), margin, margin, grey(255), margin});
    CHECK(drawn(volume, packed, {1, 4, "grey"}) == Pixels{margin, grey(0), grey(255), margin});
    CHECK(drawn(HostArray(DType::float32, {0, 5}), packed, {2, 1}) == Pixels{margin, margin});
}

TEST_CASE("rgb shows a vector's first three components as they are") {
    const HostArray colors({1, 3, 4},
                           std::vector<float>{1, 0.2F, 0, 0, -1, 5, 0.6F, nan, 0, 0, nan, 1});
    for (const bool packed : {false, true}) {
        CHECK(drawn(colors, packed, {.width = 3, .height = 1, .colormap = "rgb"}, 4) ==
              Pixels{0xff0033ff, 0xff99ff00, not_finite_color});
    }
}

}  // namespace runnel::test
