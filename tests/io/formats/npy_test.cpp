#include <cmath>

#include "io/loading.hpp"

using namespace runnel;
using namespace runnel::test;
using namespace std::string_literals;

namespace {

template <typename T>
std::string raw(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

HostArray load_npy(const std::string& file, const LoadOptions& options = {}) {
    return load_bytes("a.NPY", file, options).array;
}

}  // namespace

TEST_CASE("narrow .npy types keep their values, and float16 widens") {
    CHECK(numbers_of(load_npy(npy_file("|i1", "2,", "\x80\x7f"))) == Numbers{-128, 127});
    CHECK(numbers_of(load_npy(npy_file(">i2", "1L,", "\xff\xfe"))) == Numbers{-2});
    CHECK(numbers_of(load_npy(npy_file("|b1", "2,", "\0\2"s))) == Numbers{0, 1});
    CHECK(load_npy(npy_file("<u2", "", "\xff\xff")).values<uint16_t>()[0] == 65535);

    const HostArray halves =
        load_npy(npy_file("<f2", "5,", raw<uint16_t>({0x0001, 0xc000, 0x7bff, 0xfc00, 0x7e00})));
    const auto values = halves.values<float>();
    CHECK(Numbers(values.begin(), values.end() - 1) == Numbers{0x1p-24, -2, 65504, -HUGE_VAL});
    CHECK(std::isnan(values[4]));
}

TEST_CASE("64-bit integers are exact, and narrow only if they fit") {
    const std::string largest = npy_file("<i8", "1,", raw<int64_t>({INT64_MAX}));
    CHECK(load_npy(largest).values<int64_t>()[0] == INT64_MAX);
    CHECK(load_npy(largest, {DType::uint64}).values<uint64_t>()[0] == INT64_MAX);
    const std::string wide = npy_file("<i8", "2, 2", raw<int64_t>({0, 2147483648, 0, 0}), true);
    CHECK_THAT(refusal_of("a.npy", wide, {DType::int32}),
               mentions("2147483648 at [1, 0] is out of range"));
    CHECK(numbers_of(load_npy(wide, {DType::float64})) == Numbers{0, 0, 2147483648, 0});
}

TEST_CASE("a refusal gives the position, however far into the file it is") {
    std::vector<int16_t> values(size_t{31} * 37 * 41);
    values[(29 * 37 + 5) * 41 + 40] = 300;
    CHECK_THAT(refusal_of("a.npy", npy_file("<i2", "31, 37, 41", raw(values)), {DType::uint8}),
               mentions("300 at [29, 5, 40] is out of range"));
}

TEST_CASE("a value that the asked type cannot hold is refused") {
    const auto refusal = [](double value, DType dtype) {
        return refusal_of("a.npy", npy_file("<f8", "1,", raw<double>({value})), {dtype});
    };
    CHECK_THAT(refusal(2.5, DType::int32), mentions("not a whole number"));
    CHECK_THAT(refusal(NAN, DType::int32), mentions("not a whole number"));
    CHECK_THAT(refusal(-1, DType::uint32), mentions("out of range"));
    CHECK_THAT(refusal(0x1p63, DType::int64), mentions("out of range"));
    CHECK_THAT(refusal(0x1p64, DType::uint64), mentions("out of range"));
    CHECK_THAT(refusal(2, DType::boolean), mentions("out of range"));
    CHECK_THAT(refusal(1e39, DType::float32), mentions("out of range"));
    CHECK_THAT(refusal_of("a.npy", npy_file("<c8", "", raw<float>({1, 2})), {DType::float32}),
               mentions("imaginary part"));
}

TEST_CASE("each half of a big-endian complex number is swapped on its own") {
    const HostArray array = load_npy(npy_file(">c8", "", "\x3f\x80\0\0\xc0\0\0\0"s));
    CHECK(array.values<std::complex<float>>()[0] == std::complex<float>(1, -2));
}

TEST_CASE("Fortran order is undone across chunks") {
    std::vector<int32_t> stored;
    for (int z = 0; z < 41; ++z) {
        for (int y = 0; y < 37; ++y) {
            for (int x = 0; x < 31; ++x) stored.push_back((x * 37 + y) * 41 + z);
        }
    }
    const Numbers loaded = numbers_of(load_npy(npy_file("<i4", "31, 37, 41", raw(stored), true)));
    CHECK(std::ranges::is_sorted(loaded));
    CHECK(std::ranges::adjacent_find(loaded) == loaded.end());
}

TEST_CASE("unusable .npy files are refused by name") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {npy_file("|O", "1,", "12345678"), "objects"},
        {npy_file("<U2", "1,", "12345678"), "strings"},
        {npy_file("<M8[s]", "1,", "12345678"), "dates"},
        {npy_file("<f16", "0,", ""), "'f16'"},
        {npy_file("<f4", "1000000, 1000000", "1234"), "cut off"},
        {npy_file("<f4", "4294967296, 4294967296", ""), "too large"},
        {npy_file("<f4", "-1,", ""), "negative"},
        {npy_file("<f4", "x", ""), "damaged"},
        {"\x93NUMPY\2\0\xff\xff\xff\xff{"s, "the limit is 1048576"},
        {"\x93NUMPY\4\0"s, "version 4"},
        {"PK\3\4", ".npz"},
        {"1,2,3\n", "not a NumPy"},
    };
    for (const auto& [file, cause] : cases) CHECK_THAT(refusal_of("a.npy", file), mentions(cause));
}

TEST_CASE("a written .npy has the bytes that NumPy writes") {
    std::string expected =
        "\x93NUMPY\1\0\x76\0{'descr': '<i4', 'fortran_order': False, 'shape': (2,), }"s;
    expected.resize(127, ' ');
    CHECK(saved_bytes("a.npy", HostArray({2}, std::vector{1, 2})) ==
          expected + "\n\1\0\0\0\2\0\0\0"s);
}

TEST_CASE("public .npy files", "[data]") {
    struct Known {
        std::string name;
        DType dtype;
        Shape shape;
        Numbers first;
        double sum;
    };
    const std::vector<Known> files{
        {"example_f64_little_endian_standard", DType::float64, {2, 3, 4}, {0, 1, 2, 3, 4}, 276},
        {"example_f64_big_endian_fortran", DType::float64, {2, 3, 4}, {0, 1, 2, 3, 4}, 276},
        {"data_float32_2x3_forder", DType::float32, {2, 3}, {0, 2, 4, 1, 3}, 15},
        {"data_float64_scalar_corder", DType::float64, {}, {42}, 42},
        {"10-float16", DType::float32, {10}, {181, 89, 22, 19, 217}, 969},
        {"65x65-float32", DType::float32, {65, 65}, {137, 11, 131, 50, 212}, 532546},
        {"bool.le", DType::boolean, {3, 3, 3}, {0, 0, 1, 1, 1}, 13},
        {"int32_big", DType::int32, {5, 2, 5}, {0, 1, 2, 3, 4}, 1225},
        {"uint8", DType::uint8, {5, 2, 5}, {0, 1, 2, 3, 4}, 1225},
        {"empty", DType::float64, {0}, {}, 0},
        {"linspace", DType::float64, {11}, {0, 0.1, 0.2}, 5.5},
    };
    for (const Known& known : files) {
        CAPTURE(known.name);
        const HostArray array = load_array(data_file("npy/" + known.name + ".npy")).array;
        CHECK(array.dtype() == known.dtype);
        CHECK(array.shape() == known.shape);
        CHECK(sum_of(array) == Approx(known.sum).epsilon(1e-14));
        Numbers first = numbers_of(array);
        first.resize(known.first.size());
        CHECK(first == known.first);
    }

    const LoadedArray complex = load_array(data_file("npy/example_c64_little_endian_standard.npy"));
    const auto values = complex.array.values<std::complex<double>>();
    CHECK(values[3] == std::complex<double>(3, -3));
    CHECK(std::reduce(values.begin(), values.end()) == std::complex<double>(276, -276));
    CHECK(complex.notes.empty());
    CHECK_THAT(error_of([] { load_array(data_file("npy/version3_unicode.npy")); }),
               mentions("records"));
}
