#include <cstring>

#include "runnel/ops/kernel/launch_tiles.hpp"
#include "runnel/ops/linalg/transpose.hpp"
#include "runnel/registry/registry.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

/// Every word differs, and as floats they include NaNs and denormals.
HostArray distinct_bits(DType dtype, const Shape& shape) {
    HostArray array(dtype, shape);
    const auto bytes = array.bytes();
    for (size_t at = 0; at < bytes.size(); at += 4) {
        const uint32_t word = static_cast<uint32_t>(at / 4) * 2'654'435'761U;
        std::memcpy(&bytes[at], &word, 4);
    }
    return array;
}

/// Reverses the axes from `first_axis` on.
HostArray transposed_on_host(const HostArray& from, int64_t first_axis) {
    Shape shape = from.shape();
    Shape steps(shape.size(), size_of(from.dtype()));
    for (int64_t axis = std::ssize(shape) - 2; axis >= 0; --axis) {
        steps[axis] = steps[axis + 1] * shape[axis + 1];
    }
    std::reverse(shape.begin() + first_axis, shape.end());
    std::reverse(steps.begin() + first_axis, steps.end());

    HostArray to(from.dtype(), shape);
    const auto width = static_cast<size_t>(size_of(from.dtype()));
    Shape index(shape.size());
    int64_t source = 0;
    for (size_t at = 0; at < to.bytes().size(); at += width) {
        std::memcpy(&to.bytes()[at], &from.bytes()[source], width);
        for (size_t axis = shape.size(); axis-- > 0;) {
            source += steps[axis];
            if (++index[axis] < shape[axis]) break;
            source -= steps[axis] * shape[axis];
            index[axis] = 0;
        }
    }
    return to;
}

void check_transpose(const Shape& shape, DType dtype = DType::float32, bool batched = false) {
    const HostArray values = distinct_bits(dtype, shape);
    const HostArray expected = transposed_on_host(values, batched ? std::ssize(shape) - 2 : 0);
    const Array array = upload(device(), values);
    for (const auto form :
         {TransposeForm::fragment, TransposeForm::compute, TransposeForm::tiled}) {
        INFO(name_of(form) << ": " << describe(shape) << " " << name_of(dtype));
        const Array result = transpose(device(), array, {.batched = batched, .form = form}).array;
        CHECK(same_bits(download(device(), result), expected));
        CHECK(!result.shares_memory_with(array));
    }
}

Array matrix(const Shape& shape, const std::vector<float>& values) {
    return upload(device(), HostArray(shape, values));
}

}  // namespace

TEST_CASE("transpose takes sizes of 0, 1, primes and a tile more or less") {
    for (const int64_t rows : {0, 1, 7, 31, 32, 33}) {
        for (const int64_t columns : {0, 1, 31, 32, 33, 131}) check_transpose({rows, columns});
    }
}

TEST_CASE("transpose keeps the bits of every dtype") {
    for (const DType dtype : {DType::float64, DType::int32, DType::uint32, DType::complex64}) {
        check_transpose({37, 67}, dtype);
    }
}

TEST_CASE("transpose reverses any number of axes, or swaps the last two") {
    for (const Shape& shape : std::vector<Shape>{{}, {5}, {3, 5, 7}, {2, 1, 33, 3, 5}, {3, 0, 2}}) {
        check_transpose(shape);
        if (shape.size() >= 2) check_transpose(shape, DType::float32, true);
    }
    CHECK_THAT(error_of([] { transpose(device(), matrix({1}, {1}), {.batched = true}); }),
               mentions("transpose: batched needs at least two axes"));
}

TEST_CASE("transpose passes 2^24 elements and the storage block limit", "[slow]") {
    check_transpose({4099, 4097}, device().engine().strict() ? DType::float32 : DType::float64);
}

TEST_CASE("boxes cover the work once, within the capacity and the window") {
    using namespace launch_tiles;
    const Axes extent{3, 37, 29, 41};
    // Rows so far apart that only a few fit one window.
    const launch_tiles::Operand sparse{matrix({1}, {1}),
                                       {0, device().engine().window_bytes() / 4 / 5, 0, 1}};
    const Capacity capacity{
        .tile = {1, 8, 8, 4}, .longest = {2, 99, 99, 20}, .cost = {.operations = 0x1p28}};
    std::vector<int64_t> terms_done(elements_in(extent));
    bool in_order = true;
    bool within_limits = true;
    for_each(device(), extent, {sparse}, capacity, [&](const Box& box) {
        const auto& [first, count] = box;
        within_limits &= sparse.span(count) * 4 <= device().engine().window_bytes() &&
                         count[batch] <= 2 && count[depth] <= 20 &&
                         elements_in(count) * count[depth] <= 1024;
        for (int64_t index = 0; index < elements_in(count); ++index) {
            const int64_t at_batch = first[batch] + index / count[column] / count[row];
            const int64_t at_row = first[row] + index / count[column] % count[row];
            int64_t& done = terms_done.at((at_batch * extent[row] + at_row) * extent[column] +
                                          first[column] + index % count[column]);
            in_order &= done == first[depth];
            done += count[depth];
        }
    });
    CHECK(in_order);
    CHECK(within_limits);
    CHECK(std::ranges::count(terms_done, extent[depth]) == elements_in(extent));
}

TEST_CASE("registered ops take their options by name, on every back end") {
    const Array a = matrix({2, 2}, {1, 2, 3, 4});
    const Array stack = matrix({1, 2, 2}, {1, 2, 3, 4});
    for (const Backend backend : all_backends) {
        const auto gives = [&](const char* name, const std::vector<Array>& inputs,
                               const OptionValues& options, const HostArray& expected) {
            const OpResult result = run_op(device(), find_op(name), inputs, options, backend);
            return (backend == Backend::automatic || result.form == name_of(backend)) &&
                   same_bits(download(device(), result.arrays.at(0)), expected);
        };
        const auto square = [](const std::vector<float>& values) {
            return HostArray({2, 2}, values);
        };
        CHECK(gives("matmul", {a, a}, {}, square({7, 10, 15, 22})));
        CHECK(gives("matmul", {a, a, a}, {}, square({8, 12, 18, 26})));
        CHECK(gives("matmul", {a, a}, {{"transpose-b", true}}, square({5, 11, 11, 25})));
        CHECK(gives("matmul", {a, a, a}, {{"transpose-a", true}, {"alpha", 2.0}, {"beta", -1.0}},
                    square({19, 26, 25, 36})));
        CHECK(gives("transpose", {a}, {}, square({1, 3, 2, 4})));
        CHECK(gives("transpose", {stack}, {{"batched", true}},
                    HostArray({1, 2, 2}, std::vector<float>{1, 3, 2, 4})));
    }
}

TEST_CASE("the registry refuses what an op did not declare") {
    const Array a = matrix({1, 1}, {1});
    const auto refusal = [](const char* name, const std::vector<Array>& inputs,
                            const OptionValues& options = {}) {
        return error_of([&] { run_op(device(), find_op(name), inputs, options); });
    };
    CHECK_THAT(refusal("matmull", {}), mentions("did you mean 'matmul'"));
    CHECK(refusal("matmul", {a}) == "matmul: takes 2 to 3 inputs (a, b, c), but got 1");
    CHECK(refusal("transpose", {a, a}) == "transpose: takes 1 input (a), but got 2");
    CHECK_THAT(refusal("matmul", {a, a}, {{"alpa", 1.0}}), mentions("did you mean 'alpha'"));
    CHECK_THAT(refusal("matmul", {a, a}, {{"alpha", true}}), mentions("'alpha' takes a number"));
}
