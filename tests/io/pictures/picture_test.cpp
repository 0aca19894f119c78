#include <zlib.h>

#include <array>
#include <cmath>

#include "io/loading.hpp"

using namespace runnel;
using namespace runnel::test;
using namespace std::string_literals;

namespace {

std::string big_endian(uint64_t value) {
    std::string bytes;
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift);
    return bytes;
}

std::string chunk(const std::string& body) {
    return big_endian(body.size() - 4) + body +
           big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// A PNG laid out from the specification. `kind` is the bit depth, the colour type and three flags.
std::string png_file(int width, int height, const std::string& kind, const std::string& rows,
                     const std::string& chunks = "") {
    uLongf size = compressBound(rows.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size,
             reinterpret_cast<const Bytef*>(rows.data()), rows.size());
    return "\x89PNG\r\n\x1a\n" + chunk("IHDR" + big_endian(width) + big_endian(height) + kind) +
           chunks + chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

Numbers levels_of(const std::string& name, const std::string& file, double white = 255) {
    Numbers levels = numbers_of(load_bytes(name, file).array);
    for (double& level : levels) level = std::round(level * white);
    return levels;
}

}  // namespace

TEST_CASE("a PNG keeps 16 bits and ignores gamma") {
    const std::string file =
        png_file(2, 1, "\x10\0\0\0\0"s, "\0\x12\x34\xff\xff"s, chunk("gAMA" + big_endian(100000)));
    CHECK(levels_of("p.PNG", file, 65535) == Numbers{0x1234, 0xffff});
    CHECK(numbers_of(load_bytes("p.png", file, {DType::float64}).array)[0] == 0x1234 / 65535.0);
}

TEST_CASE("a transparent colour becomes an alpha channel") {
    const std::string grey = png_file(2, 1, "\x08\0\0\0\0"s, "\0\7\x09"s, chunk("tRNS\0\7"s));
    CHECK(levels_of("p.png", grey) == Numbers{7, 7, 7, 0, 9, 9, 9, 255});
    CHECK_THAT(load_bytes("p.png", grey, {.grey = true}).notes.at(0), mentions("transparency"));
    const std::string palette =
        png_file(2, 1, "\1\3\0\0\0"s, "\0\x40"s, chunk("PLTE\1\2\3\4\5\6") + chunk("tRNS\x80"));
    CHECK(levels_of("p.png", palette) == Numbers{1, 2, 3, 128, 4, 5, 6, 255});
}

TEST_CASE("an interlaced PNG may have empty passes") {
    const std::string passes = "\0\1"s + "\0\3"s + "\0\7\x09"s + "\0\2\0\x08"s + "\0\4\5\6"s;
    CHECK(levels_of("p.png", png_file(3, 3, "\x08\0\0\0\1"s, passes)) ==
          Numbers{1, 2, 3, 4, 5, 6, 7, 8, 9});
}

TEST_CASE("grey is Rec. 601 luma, and exact for equal channels") {
    const std::string primaries = png_file(3, 1, "\x08\2\0\0\0"s, "\0\xff\0\0\0\xff\0\0\0\xff"s);
    const LoadOptions grey{.dtype = DType::float64, .grey = true};
    CHECK(numbers_of(load_bytes("p.png", primaries, grey).array) == Numbers{0.299, 0.587, 0.114});

    std::string row(1, '\0');
    Numbers expected;
    for (int level = 0; level < 256; ++level) {
        row.append(3, static_cast<char>(level));
        expected.push_back(level / 255.0);
    }
    const HostArray ramp = load_bytes("p.png", png_file(256, 1, "\x08\2\0\0\0"s, row), grey).array;
    CHECK(ramp.shape() == Shape{1, 256});
    CHECK(numbers_of(ramp) == expected);
}

TEST_CASE("a picture that lacks its pixels is refused") {
    const std::string grey = "\x08\0\0\0\0"s;
    CHECK_THAT(refusal_of("p.png", png_file(1, 2, grey, "\0\1"s)), mentions("not a valid PNG"));
    CHECK_THAT(refusal_of("p.png", png_file(900000, 900000, grey, "\0\1"s)), mentions("claims"));
    CHECK_THAT(refusal_of("p.jpg", png_file(1, 1, grey, "\0\1"s)), mentions("not a valid JPEG"));

    const std::string jpeg = saved_bytes("p.jpg", HostArray(DType::float32, {256, 256}));
    CHECK_THAT(refusal_of("p.jpg", jpeg.substr(0, jpeg.size() - 100) + "\xff\xd9"),
               mentions("premature end"));
}

TEST_CASE("a small overshoot is clamped into a picture") {
    const HostArray values({1, 4}, std::vector{-0.1, 0.2, 0.5, 1.1});
    CHECK(levels_of("p.png", saved_bytes("p.png", values)) == Numbers{0, 51, 128, 255});
    CHECK_THAT(error_of([] {
                   saved_bytes("p.png", HostArray({1, 2}, std::vector{0.0F, NAN}));
               }),
               mentions("NaN at [0, 1]"));
}

TEST_CASE("values that a picture cannot hold are refused with the way out") {
    const auto refusal = [](const std::string& name, const auto& values) {
        return error_of([&] { saved_bytes(name, HostArray({1, std::ssize(values)}, values)); });
    };
    CHECK_THAT(refusal("p.png", Numbers{-1, 0, 3}), mentions("eval '(a + 1) / 4'"));
    CHECK_THAT(refusal("p.png", Numbers{-0.05, 0.05}), mentions("from -0.05 to 0.05"));
    CHECK_THAT(refusal("p.png", Numbers{0, HUGE_VAL}), mentions(".npy"));
    CHECK_THAT(refusal("p.png", std::vector{-1, 1}), mentions("from -1 to 1"));
    CHECK_THAT(refusal("p.png", std::vector{0, 65536}), mentions("0 to 65535"));
    CHECK_THAT(refusal("p.png:8", std::vector{0, 256}), mentions("0 to 255"));
    CHECK_THAT(refusal("p.jpg", std::vector{0, 256}), mentions("0 to 255"));
    CHECK_THAT(refusal("p.jpg:16", Numbers{0}), mentions("FILE.png:16"));
}

TEST_CASE("a drawing that only its transparency shows is not taken as grey") {
    const std::string strokes = png_file(2, 1, "\x08\4\0\0\0"s, "\0\0\xff\0\0"s);
    CHECK_THAT(refusal_of("p.png", strokes, {.grey = true}), mentions("opaque background"));
}

TEST_CASE("packed pixels have red in the lowest byte") {
    const TempFolder folder;
    const HostArray pixels({1, 1}, std::vector<uint32_t>{0x001080f0});
    for (const std::string name : {"p.png", "p.jpeg"}) {
        stage_picture(folder / name, pixels).commit();
        const Numbers levels = levels_of(name, contents_of(folder / name));
        REQUIRE(levels.size() == 3);
        CHECK(std::hypot(levels[0] - 0xf0, levels[1] - 0x80, levels[2] - 0x10) <=
              (name == "p.png" ? 0 : 3));
    }
}

TEST_CASE("PngSuite", "[data]") {
    struct Known {
        std::string name;
        Shape shape;
        std::array<double, 4> sums;
    };
    const std::vector<Known> files{
        {"basn0g01", {32, 32}, {127500}},
        {"basn0g08", {32, 32}, {130056}},
        {"basn0g16", {32, 32}, {37857070}},
        {"basn2c08", {32, 32, 3}, {195840, 195840, 195840}},
        {"basn3p08", {32, 32, 3}, {138560, 138560, 114112}},
        {"basn4a08", {32, 32, 4}, {130080, 130080, 130080, 130080}},
        {"basn6a08", {32, 32, 4}, {103072, 195840, 96992, 130080}},
        {"basi2c08", {32, 32, 3}, {195840, 195840, 195840}},
        {"s05n3p02", {5, 5, 3}, {5032, 255, 2295}},
        {"f04n2c08", {32, 32, 3}, {104821, 149867, 88179}},
    };
    for (const Known& known : files) {
        CAPTURE(known.name);
        const HostArray array = load_array(data_file("png/" + known.name + ".png")).array;
        REQUIRE(array.shape() == known.shape);
        const double white = known.name.ends_with("16") ? 65535 : 255;
        const int64_t channels = known.shape.size() == 3 ? known.shape[2] : 1;
        std::array<double, 4> sums{};
        int64_t at = 0;
        for (const float value : array.values<float>()) {
            sums[at++ % channels] += std::round(value * white);
        }
        CHECK(sums == known.sums);
    }
    CHECK(numbers_of(load_array(data_file("png/basi2c08.png")).array) ==
          numbers_of(load_array(data_file("png/basn2c08.png")).array));
}
