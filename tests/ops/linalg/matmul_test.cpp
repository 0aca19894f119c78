#include "runnel/ops/linalg/matmul.hpp"

#include <cmath>
#include <random>
#include <set>

#include "ops/linalg/matmul_reference.hpp"
#include "runnel/core/format.hpp"
#include "runnel/ops/linalg/matmul_forms.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

constexpr std::array all_forms{MatmulForm::fragment, MatmulForm::compute, MatmulForm::tiled,
                               MatmulForm::tuned, MatmulForm::dot};
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

Array on_device(const HostArray& values) {
    return upload(device(), values);
}

Array zeros(const Shape& shape, DType dtype = DType::float32) {
    return on_device(HostArray(dtype, shape));
}

/// Runs each form, and compares it with the reference.
void check_values(const HostArray& a, const HostArray& b, MatmulOptions options = {},
                  std::span<const MatmulForm> forms = all_forms) {
    const MatmulReference reference(
        a, b, options, options.c ? std::optional(download(device(), *options.c)) : std::nullopt);
    const Array a_array = on_device(a);
    const Array b_array = on_device(b);
    for (const MatmulForm form : forms) {
        INFO(format_text("{}: {}{} by {}{} in {}", name_of(form), describe(a.shape()),
                         options.transpose_a ? "'" : "", describe(b.shape()),
                         options.transpose_b ? "'" : "", name_of(a.dtype())));
        options.form = form;
        const Array product = matmul(device(), a_array, b_array, options).array;
        REQUIRE(product.shape() == reference.shape());
        CHECK(reference.first_mismatch(download(device(), product)) == "none");
    }
}

template <typename T = float>
void check_shapes(const Shape& a, const Shape& b, const MatmulOptions& options = {},
                  std::span<const MatmulForm> forms = all_forms) {
    check_values(random_array<T>(a, 1), random_array<T>(b, 2), options, forms);
}

template <typename T = float>
void check_tiles_on(const MatmulTiles& tiles, const Shape& a_shape, const Shape& b_shape,
                    MatmulOptions options = {}) {
    const HostArray a = random_array<T>(a_shape, 1);
    const HostArray b = random_array<T>(b_shape, 2);
    const MatmulReference reference(
        a, b, options, options.c ? std::optional(download(device(), *options.c)) : std::nullopt);
    const Array product = device().allocate(a.dtype(), reference.shape());
    options.form = MatmulForm::tuned;
    matmul_with_tiles(device(), product, on_device(a), on_device(b), options, tiles);
    CHECK(reference.first_mismatch(download(device(), product)) == "none");
}

gl::Capabilities card_with(int multiprocessors) {
    return {.memory_bytes = int64_t{16} << 30,
            .hardware = {.registers = 255, .multiprocessors = multiprocessors}};
}

template <typename T = float>
void check_transposes(int64_t m, int64_t n, int64_t k) {
    check_shapes<T>({k, m}, {k, n}, {.transpose_a = true});
    check_shapes<T>({m, k}, {n, k}, {.transpose_b = true});
    check_shapes<T>({k, m}, {n, k}, {.transpose_a = true, .transpose_b = true});
}

}  // namespace

TEST_CASE("matmul gives a product known by heart") {
    const Array a = on_device(HostArray({2, 3}, std::vector<float>{1, 2, 3, 4, 5, 6}));
    const Array b = on_device(HostArray({3, 2}, std::vector<float>{7, 8, 9, 10, 11, 12}));
    const HostArray expected({2, 2}, std::vector<float>{58, 64, 139, 154});
    for (const Backend backend : all_backends) {
        const auto [product, form] = matmul(device(), a, pack(device(), b), {.backend = backend});
        CHECK(same_bits(download(device(), product), expected));
        if (backend != Backend::automatic) CHECK(name_of(form) == name_of(backend));
    }
}

TEST_CASE("matmul takes sizes of 0, 1, primes and a tile more or less") {
    for (const int64_t m : {0, 1, 7}) {
        for (const int64_t n : {0, 1, 13}) {
            for (const int64_t k : {0, 1, 11}) {
                check_shapes({m, k}, {k, n});
                check_shapes<double>({m, k}, {k, n});
            }
        }
    }
    for (const int64_t tile : {4, 8, 16, 32, 64, 128}) {
        check_shapes({tile - 1, tile + 1}, {tile + 1, tile});
        check_shapes({tile, tile - 1}, {tile - 1, tile + 1});
        check_shapes({tile + 1, tile}, {tile, tile - 1});
    }
    check_shapes({3, 1025}, {1025, 5});
}

TEST_CASE("matmul transposes either factor") {
    check_transposes(37, 41, 19);
    check_shapes({9, 36}, {9, 40}, {.transpose_a = true});
}

TEST_CASE("matmul treats vectors and batches as NumPy does") {
    check_shapes({37, 301}, {301});
    check_shapes({301}, {301, 259});
    check_shapes({1031}, {1031});
    check_shapes({0}, {0});
    check_shapes({5}, {5}, {.transpose_a = true, .transpose_b = true});
    check_shapes({3, 5, 7}, {7});
    check_shapes({7}, {2, 3, 7, 5});
    check_shapes({3, 5, 7}, {3, 7, 9});
    check_shapes({3, 5, 7}, {7, 9});
    check_shapes({5, 7}, {2, 3, 7, 9});
    check_shapes({2, 1, 5, 7}, {3, 7, 9});
    check_shapes({4, 1, 2, 1, 3, 7}, {1, 3, 2, 2, 7, 5});
    check_shapes({2, 3, 7, 5}, {3, 9, 7}, {.transpose_a = true, .transpose_b = true});
    check_shapes({0, 5, 7}, {1, 7, 9});
    check_shapes({2, 1, 5, 0}, {3, 0, 9});
}

TEST_CASE("matmul scales by alpha and adds beta times c") {
    for (const int64_t n : {11, 12}) {
        const HostArray c = random_array<float>({2, 9, n}, 3);
        const MatmulOptions options{.alpha = -1.5, .beta = 0.25, .c = on_device(c)};
        check_shapes({2, 9, 17}, {17, n}, options);
        check_shapes({2, 9, 0}, {0, n}, options);
        CHECK(same_bits(download(device(), *options.c), c));
    }
    check_shapes({9, 17}, {17, 11}, {.alpha = 3});
}

TEST_CASE("matmul works in place on c, and ignores its NaNs when beta is 0") {
    for (const int64_t n : {11, 12}) {
        const HostArray a = random_array<float>({9, 17}, 1);
        const HostArray b = random_array<float>({17, n}, 2);
        const MatmulReference tripled(a, b, {.alpha = 3}, {});
        for (const MatmulForm form : all_forms) {
            const Array c = on_device(HostArray({9, n}, std::vector(9 * n, not_a_number)));
            for (const double beta : {0.0, 2.0}) {
                matmul_into(device(), c, on_device(a), on_device(b),
                            {.beta = beta, .c = c, .form = form});
            }
            CHECK(tripled.first_mismatch(download(device(), c)) == "none");
        }
    }
}

TEST_CASE("matmul updates one block of a matrix from two others") {
    constexpr int64_t side = 150;
    constexpr int64_t panel = 61;
    const HostArray before = random_array<double>({side, side}, 1);
    const auto old = before.values<double>();
    for (const int64_t step : {1, -1}) {
        const Array matrix = on_device(before);
        const View whole = View::dense(matrix.shape());
        const auto block = [&](Slice rows, Slice columns) {
            return StridedArray{matrix, whole.indexed(std::vector<BasicIndex>{rows, columns})};
        };
        const Slice first{0, panel};
        const Slice last{panel, side};
        const Slice rows = step > 0 ? last : Slice{side - 1, panel - 1, step};
        matmul_into(device(), block(rows, last), block(rows, first), block(first, last), -1, 1);

        const HostArray after = download(device(), matrix);
        double largest_error = 0;
        for (int64_t at = 0; at < side * side; ++at) {
            const int64_t row = at / side;
            const int64_t column = at % side;
            double expected = old[at];
            for (int64_t k = 0; k < panel && std::min(row, column) >= panel; ++k)
                expected -= old[row * side + k] * old[k * side + column];
            largest_error =
                std::max(largest_error, std::abs(after.values<double>()[at] - expected));
        }
        CHECK(largest_error < 1e-13);
    }
}

TEST_CASE("every form multiplies complex numbers and 64-bit integers") {
    const auto check_square = []<typename T>(const std::vector<T>& values) {
        std::vector<T> square(4);
        for (size_t at = 0; at < 4; ++at)
            square[at] =
                values[at / 2 * 2] * values[at % 2] + values[at / 2 * 2 + 1] * values[2 + at % 2];
        const Array a = on_device(HostArray({2, 2}, values));
        for (const MatmulForm form : all_forms) {
            INFO(name_of(form));
            CHECK(same_bits(download(device(), matmul(device(), a, a, {.form = form}).array),
                            HostArray({2, 2}, square)));
        }
    };
    check_square(std::vector<std::complex<double>>{{1, 2}, {3, -4}, {-5, 6}, {7, 8}});
    check_square(std::vector<uint64_t>{UINT64_MAX, UINT32_MAX, 0x123456789abcdef1, 1ULL << 33});
}

TEST_CASE("an infinity in a factor stays infinite") {
    // Each k in turn, so that one falls where a short stage is padded with zeros.
    constexpr int64_t depth = 11;
    HostArray a({depth, depth}, std::vector<float>(depth * depth, 1));
    const Array ones = on_device(a);
    constexpr float infinity = std::numeric_limits<float>::infinity();
    for (int64_t k = 0; k < depth; ++k) a.values<float>()[k * depth + k] = infinity;
    const HostArray expected({depth, depth}, std::vector(depth * depth, infinity));
    for (const MatmulForm form : all_forms) {
        INFO(name_of(form));
        for (const auto& [left, right] :
             {std::pair(on_device(a), ones), std::pair(ones, on_device(a))}) {
            CHECK(same_bits(download(device(), matmul(device(), left, right, {.form = form}).array),
                            expected));
        }
    }
}

TEST_CASE("a NaN in a factor reaches only its own row and column") {
    HostArray a = random_array<float>({9, 11}, 1);
    HostArray b = random_array<float>({11, 13}, 2);
    a.values<float>()[11] = a.values<float>().back() = not_a_number;
    b.values<float>()[13] = b.values<float>().back() = not_a_number;
    check_values(a, b);
}

TEST_CASE("matmul keeps float64's precision, and promotes as NumPy does") {
    const Array c = on_device(random_array<float>({33, 31}, 3));
    check_shapes<double>({33, 19}, {19, 31}, {.alpha = 0.1, .beta = 0.3, .c = c});
    check_shapes<double>({2, 9, 68}, {9, 64}, {.transpose_a = true});

    const HostArray floats = random_array<float>({2, 2}, 1);
    const std::array form{MatmulForm::compute};
    for (const HostArray& other :
         {random_array<double>({2, 2}, 2),
          HostArray({2, 2}, std::vector<int32_t>{-16'777'217, 2, 3, 2'147'483'647}),
          HostArray({2, 2}, std::vector<uint32_t>{16'777'217, 2, 3, 4'294'967'295})}) {
        check_values(floats, other, {}, form);
        check_values(other, floats, {}, form);
        CHECK(matmul(device(), on_device(floats), on_device(other)).array.dtype() ==
              DType::float64);
        CHECK(matmul(device(), on_device(floats), on_device(floats), {.c = on_device(other)})
                  .array.dtype() == DType::float64);
    }
}

TEST_CASE("the tuned matmul takes other tiles, and refuses those that cannot work") {
    check_tiles_on(MatmulTiles{64, 32, 16, 8, 4, 4}, {65, 33}, {33, 31});
    const auto refusal = [](const MatmulTiles& tiles) {
        return error_of([&] { check_tiles_on(tiles, {2, 2}, {2, 2}); });
    };
    CHECK_THAT(refusal({96, 64, 8, 4, 4, 8}), mentions("power of two"));
    CHECK_THAT(refusal({128, 128, 8, 4, 4, 8}), mentions("share the loads"));
    CHECK_THAT(refusal({256, 256, 64, 8, 8, 8}), mentions("shared memory"));
}

TEST_CASE("long sums can be cut into parts") {
    const Array c = on_device(random_array<float>({20, 36}, 3));
    for (const int parts : {2, 7, 40, 5000}) {
        const MatmulTiles tiles{32, 32, 8, 4, 4, 8, parts};
        check_tiles_on(tiles, {20, 1031}, {1031, 36}, {.alpha = 2, .beta = -3, .c = c});
    }
    const MatmulTiles tiles{32, 32, 8, 4, 4, 8, 6};
    check_tiles_on<double>(tiles, {301, 33}, {17, 301}, {.transpose_a = true, .transpose_b = true});
    check_tiles_on(tiles, {3, 17, 300}, {3, 300, 18});
    check_shapes({17, 9001}, {9001, 40}, {}, std::array{MatmulForm::tuned});
}

TEST_CASE("tiles are chosen to keep every multiprocessor busy") {
    for (const int multiprocessors : {20, 46, 82, 132}) {
        const gl::Capabilities card = card_with(multiprocessors);
        for (int64_t side = 1536; side <= 4096; side += 128) {
            const MatmulTiles tiles = choose_tiles(card, DType::float32, {1, side, side, side});
            const int64_t groups = side / tiles.rows * (side / tiles.columns) * tiles.parts;
            CAPTURE(multiprocessors, side, groups);
            CHECK(5 * groups >= 4 * round_up(groups, multiprocessors));
        }
    }
}

TEST_CASE("every choice of tiles fits the least device and multiplies rightly") {
    std::mt19937 random(1);
    const auto length = [&](int bits) { return 1 + int64_t(random() % (2U << random() % bits)); };
    const gl::Capabilities card{};
    std::set<std::tuple<DType, int, int>> seen;
    for (int trial = 0; trial < 2000; ++trial) {
        const DType dtype = trial % 2 == 0 ? DType::float32 : DType::float64;
        const std::array extent{trial % 3 == 0 ? length(8) : 1, length(14), length(14), length(20)};
        const auto [batches, rows, columns, terms] = extent;
        CAPTURE(extent);
        MatmulTiles tiles = choose_tiles(card, dtype, extent);
        REQUIRE_NOTHROW(check_tiles(tiles, dtype, card.limits));
        if (tiles.parts > 1) {
            REQUIRE(batches == 1);
            REQUIRE(tiles.parts * rows * columns * size_of(dtype) <= 16 << 20);
        }
        if (!seen.emplace(dtype, tiles.rows, tiles.columns).second) continue;
        tiles.parts = 2;
        const auto check = dtype == DType::float32 ? check_tiles_on<float> : check_tiles_on<double>;
        check(tiles, {tiles.rows + 1, 71}, {71, tiles.columns + 3}, {});
    }
    CHECK(seen.size() > 2);
}

TEST_CASE("matmul's errors name the bad values") {
    const auto refusal = [](const Array& a, const Array& b, const MatmulOptions& options = {}) {
        return error_of([&] { matmul(device(), a, b, options); });
    };
    const Array square = zeros({2, 2});
    const Array integers = zeros({2, 2}, DType::int32);
    CHECK(refusal(zeros({3, 4}), zeros({5, 2})) ==
          "matmul: a is 3x4 and b is 5x2; the inner sizes differ");
    CHECK_THAT(refusal(zeros({3, 4}), zeros({4}), {.transpose_a = true}),
               mentions("3x4 (to be transposed) and b is a vector of 4"));
    CHECK_THAT(refusal(zeros({2, 3, 4}), zeros({5, 4, 2})), mentions("do not broadcast"));
    CHECK_THAT(refusal(zeros({}), square), mentions("a is a scalar"));
    CHECK_THAT(refusal(square, square, {.c = zeros({2, 3})}),
               mentions("c is 2x3 and the product is 2x2"));
    CHECK_THAT(refusal(square, square, {.beta = 0.5}), mentions("beta is 0.5, but there is no c"));
    CHECK_THAT(refusal(square, square, {.alpha = 1e300}), mentions("not a finite float32"));
    CHECK_THAT(refusal(integers, integers, {.alpha = 0.5}),
               mentions("alpha is 0.5, but for a product of int32 it must be a whole number"));
    CHECK_THAT(error_of([&] {
                   matmul_into(device(), square, square, zeros({2, 2}));
               }),
               mentions("cannot overwrite a factor"));
    CHECK_THAT(error_of([&] { matmul_into(device(), zeros({4}), square, square); }),
               mentions("cannot be stored in 4 float32"));
}

TEST_CASE("matmul adds up 200,000 terms", "[slow]") {
    const Array c = on_device(random_array<float>({3, 5}, 3));
    check_shapes({3, 200'000}, {200'000, 5}, {.alpha = 2, .beta = 1000, .c = c});
    check_shapes<double>({3, 200'000}, {200'000, 5});
}

TEST_CASE("the widest tiles stay under the loop cap and handle edges", "[slow]") {
    const auto tiles_for = [](DType dtype) {
        return choose_tiles(device().engine().capabilities(), dtype, {1, 4096, 4096, 4096});
    };
    const MatmulTiles tiles = tiles_for(DType::float32);
    check_tiles_on(tiles, {3, 20'000}, {20'000, 5});
    check_tiles_on(tiles, {tiles.rows + 1, 23}, {23, tiles.columns - 1});
    check_tiles_on(tiles, {23, tiles.rows - 4}, {23, tiles.columns + 4}, {.transpose_a = true});
    check_tiles_on<double>(tiles_for(DType::float64), {131, 23}, {129, 23}, {.transpose_b = true});
}

TEST_CASE("matmul takes more batches than an axis has groups", "[slow]") {
    // A software renderer would take minutes over so many nearly empty tiles.
    const size_t forms = device().engine().capabilities().software ? 2 : all_forms.size();
    check_shapes({70'001, 2, 3}, {70'001, 3, 2}, {}, std::span(all_forms).first(forms));
}

TEST_CASE("matmul passes 2^24 elements and the storage block limit", "[slow]") {
    // These pass the limit under RUNNEL_STRICT; the next test case passes the device's own.
    check_shapes({4099, 2}, {2, 4097}, {}, std::span(all_forms).first(4));
    check_shapes({1031, 4099}, {4099});
    check_shapes({1031}, {1031, 4099});
    const std::array forms{MatmulForm::fragment, MatmulForm::compute, MatmulForm::dot};
    check_shapes({(1 << 22) + 5}, {(1 << 22) + 5}, {}, forms);
}

TEST_CASE("matmul reaches the far end of a factor larger than a storage block", "[slow]") {
    const int64_t depth = 1031;
    const int64_t rows = device().engine().limits().storage_block_bytes / 4 / depth + 3;
    const Array tall = device().allocate(DType::float32, {rows, depth});
    fill_with_zeros(tall);
    const HostArray last_rows = random_array<float>({5, depth}, 1);
    copy_elements(device(), on_device(last_rows), 0, tall, (rows - 5) * depth, 5 * depth);
    const HostArray vector = random_array<float>({depth}, 2);
    const MatmulReference reference(last_rows, vector, {}, {});
    for (const Backend backend : all_backends) {
        const Array product = matmul(device(), tall, on_device(vector), {.backend = backend}).array;
        const HostArray values = download(device(), product);
        const auto all = values.values<float>();
        CHECK(std::count(all.begin(), all.end() - 5, 0.0F) == rows - 5);
        const HostArray tail({5}, std::vector(all.end() - 5, all.end()));
        CHECK(reference.first_mismatch(tail) == "none");
    }
}
