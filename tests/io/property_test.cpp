#include <cmath>
#include <random>

#include "io/loading.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

Shape random_shape(std::mt19937& random, size_t axes, int shortest = 1) {
    Shape shape(axes);
    for (int64_t& length : shape) length = std::uniform_int_distribution(shortest, 12)(random);
    return shape;
}

HostArray random_bits(std::mt19937& random, DType dtype, const Shape& shape) {
    HostArray array(dtype, shape);
    for (std::byte& byte : array.bytes()) byte = static_cast<std::byte>(random());
    return array;
}

/// Multiples of 1 / `steps` from 0 to 1.
HostArray random_levels(std::mt19937& random, const Shape& shape, int steps) {
    HostArray array(DType::float64, shape);
    for (double& value : array.values<double>()) {
        value = std::uniform_int_distribution(0, steps)(random) / static_cast<double>(steps);
    }
    return array;
}

void check_round_trip(const std::string& name, const HostArray& array) {
    CAPTURE(name, name_of(array.dtype()), array.shape());
    const HostArray loaded = load_bytes(name, saved_bytes(name, array), {array.dtype()}).array;
    CHECK(loaded.shape() == array.shape());
    CHECK(std::ranges::equal(loaded.bytes(), array.bytes()));
}

}  // namespace

TEST_CASE("what is written reads back bit for bit") {
    std::mt19937 random(GENERATE(range(0, 8)));
    for (const char* name : {"a.npy", "a.npz"})
        check_round_trip(name, random_bits(random, DType::complex64, random_shape(random, 2)));
    for (const DType dtype : {DType::float32, DType::float64, DType::int32, DType::uint32}) {
        check_round_trip("a.npy",
                         random_bits(random, dtype, random_shape(random, random() % 4, 0)));

        HostArray table = random_bits(random, dtype, random_shape(random, 2));
        visit_dtype(dtype, [&]<typename T>(T) {
            if constexpr (std::is_floating_point_v<T>) {
                // Text does not keep the payload of a NaN.
                for (T& value : table.values<T>()) value = std::isnan(value) ? NAN : value;
            }
        });
        for (const char* name : {"a.csv", "a.tsv", "a.txt"}) check_round_trip(name, table);
    }
    Shape shape = random_shape(random, 2);
    check_round_trip("a.rle", random_levels(random, shape, 1));
    check_round_trip("a.png", random_levels(random, shape, 255));
    shape.push_back(std::uniform_int_distribution(3, 4)(random));
    check_round_trip("a.png", random_levels(random, shape, 255));
}

TEST_CASE("a file that is cut off anywhere is refused") {
    const std::string name = GENERATE("a.npy", "a.npz", "a.png", "a.jpg", "a.rle");
    std::mt19937 random(1);
    const std::string whole = saved_bytes(name, random_levels(random, {5, 9}, 1));
    size_t needed = whole.size() - (name == "a.rle" ? 1 : 0);
    // An archive's directory ends in zeros, which say nothing.
    if (name == "a.npz") needed = whole.find_last_not_of('\0') + 1;
    for (size_t size = 0; size < needed; ++size) {
        CAPTURE(name, size);
        refusal_of(name, whole.substr(0, size));
    }
}

TEST_CASE("a file with a changed byte loads or is refused, and a PNG is always refused") {
    const std::string name = GENERATE("a.npy", "a.npz", "a.csv", "a.png", "a.jpg", "a.rle");
    std::mt19937 random(2);
    const std::string whole = saved_bytes(name, random_levels(random, {5, 9}, 1));
    for (size_t at = 0; at < whole.size(); ++at) {
        CAPTURE(name, at);
        std::string changed = whole;
        changed[at] = static_cast<char>(changed[at] ^ (1 + random() % 255));
        try {
            load_bytes(name, changed);
            CHECK(name != "a.png");
        } catch (const InputError& error) {
            CHECK_THAT(error.what(), mentions(name));
        }
    }
}
