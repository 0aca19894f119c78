// What the array library offers to C++ alone. The Python tests compare its results with NumPy's.
#include <cmath>

#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/streams.hpp"
#include "runnel/registry/registry.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

template <typename T>
Array array_of(const std::vector<T>& values) {
    return upload(device(), HostArray({std::ssize(values)}, values));
}

template <typename T>
std::vector<T> values_of(const Array& array) {
    const HostArray host = download(device(), array);
    return {host.values<T>().begin(), host.values<T>().end()};
}

using Floats = std::vector<float>;
using Ints = std::vector<int32_t>;

}  // namespace

TEST_CASE("operators on arrays make one kernel, which serves any numbers") {
    const Array a = array_of(Floats{1, -2, 3});
    const Array b = pack(device(), array_of(Floats{4, 5, -6}));
    const auto mixed = [&](double gain) {
        return values_of<float>(evaluate(device(), where(a > 0, a * b, abs(b) / gain) - 1));
    };
    CHECK(mixed(2) == Floats{3, 1.5, -19});
    const int compiled = device().engine().compiled_programs();
    CHECK(mixed(5) == Floats{3, 0, -19});
    CHECK(device().engine().compiled_programs() == compiled);

    // Each level uses the one before twice, so as a tree it would have 2^200 leaves.
    Expr doubled = array_of(Ints{1});
    for (int level = 0; level < 200; ++level) doubled = (doubled + doubled) % 1000003;
    int64_t expected = 1;
    for (int level = 0; level < 200; ++level) expected = 2 * expected % 1000003;
    CHECK(values_of<int32_t>(evaluate(device(), doubled)) == Ints{static_cast<int32_t>(expected)});
}

TEST_CASE("a result whose length only the device knows goes on into other ops") {
    const Array a = array_of(Floats{5, -1, 7, -2, 9});
    const auto [kept, count] = compress(device(), evaluate(device(), a > 0), a);
    CHECK(values_of<double>(evaluate(device(), sum(device(), kept) / count)) == std::vector{7.0});
    CHECK(values_of<float>(trimmed(device(), kept, count)) == Floats{5, 7, 9});
}

TEST_CASE("an error that a kernel finds is thrown at the next wait, once") {
    const Array picked = take(device(), array_of(Floats{1, 2}), array_of(Ints{2}));
    CHECK_THAT(error_of<RunError>([&] { download(device(), picked); }),
               mentions("take: an index is outside"));
    CHECK_NOTHROW(device().finish());
    const std::vector<Array> falling{array_of(Ints{0, 2, 1, 2}), array_of(Ints{0, 1}),
                                     array_of(Floats{1, 1}), array_of(Floats{1, 1})};
    run_op(device(), find_op("spmv"), falling);
    CHECK_THAT(error_of<RunError>([&] { device().finish(); }), mentions("out of order"));
}

TEST_CASE("users' kernels map, gather, scatter and reduce") {
    const Array x = array_of(Floats{1, 2, 3, 4, 5});
    StreamKernel kernel{"float map() { return gain * x + table(table_size - 1 - index % 2); }",
                        {{"x", x}},
                        {{"table", array_of(Floats{100, 200})}},
                        {{"gain", 2.0}}};
    for (const Backend backend : all_backends) {
        CHECK(values_of<float>(map(device(), kernel, DType::float32, backend)) ==
              Floats{202, 104, 206, 108, 210});
    }
    const Array counts = array_of(Ints{10, 20, 30});
    scatter(device(),
            {.code = "void scatter() { add(index % 2, 1); if (index == 7) put(2, -1); }",
             .shape = Shape{1001}},
            counts);
    CHECK(values_of<int32_t>(counts) == Ints{511, 520, -1});

    Ints multiples(70001);
    for (size_t at = 0; at < multiples.size(); ++at)
        multiples[at] = static_cast<int32_t>(42 * (at + 2));
    const std::string gcd =
        "int reduce(int a, int b) { while (b != 0) { int r = a % b; a = b; b = r; } return a; }";
    CHECK(values_of<int32_t>(reduce(device(), gcd, array_of(multiples))) == Ints{42});

    kernel.code = "float map() {\n return table(index); }";
    map(device(), kernel, DType::float32);
    CHECK_THAT(error_of<RunError>([&] { device().finish(); }), mentions("out of range"));
    kernel.code = "float map() {\n return tpyo; }";
    CHECK(
        error_of([&] { map(device(), kernel, DType::float32); }).starts_with("kernel:2: error: "));
}

TEST_CASE("a kernel with a float64 array or result computes in doubles throughout") {
    using Doubles = std::vector<double>;
    const Doubles values{147, 1e-200, 0.3};
    const Array x = array_of(values);
    const auto mapped = [&](const std::string& code, double gain, Backend backend) {
        const StreamKernel kernel{
            code, {{"x", x}}, {{"table", array_of(Floats{49})}}, {{"gain", gain}}};
        return values_of<double>(map(device(), kernel, DType::float64, backend));
    };
    const auto each = [&](const auto& function) {
        return Doubles{function(values[0]), function(values[1]), function(values[2])};
    };
    for (const Backend backend : all_backends) {
        CHECK(mapped("double map() { return gain * x; }", 6e-78, backend) ==
              each([](double value) { return 6e-78 * value; }));
    }
    const Backend any = Backend::automatic;
    CHECK(mapped("double map() { float y = x; y /= table(0); return sqrt(y); }", 1, any) ==
          each([](double value) { return std::sqrt(value / 49); }));
    CHECK(mapped("float map() { return (dvec2(x, 1) / dvec2(0.1, gain)).x; }", 1, any) ==
          each([](double value) { return value / 0.1; }));
    CHECK(mapped("double map() { return exp(gain); }", 0.1, any)[0] ==
          Approx(std::exp(0.1)).epsilon(1e-15));

    const StreamKernel narrowing{.code = "float map() { return x - offset; }",
                                 .streams = {{"x", array_of(Doubles{1e9})}},
                                 .values = {{"offset", 1e9 + 0.5}}};
    CHECK(values_of<float>(map(device(), narrowing, DType::float32)) == Floats{-0.5});
    const Array target = array_of(Doubles{0});
    scatter(device(),
            {.code = "void scatter() { put(0, gain / 3.0); }",
             .values = {{"gain", 0.1}},
             .shape = Shape{1}},
            target);
    CHECK(values_of<double>(target) == Doubles{0.1 / 3});
    const std::string parallel = "double reduce(double a, double b) { return a * b / (a + b); }";
    CHECK(values_of<double>(reduce(device(), parallel, array_of(Doubles{3, 7}))) ==
          Doubles{21.0 / 10});
}

TEST_CASE("a kernel of floats has the arithmetic of passes") {
    StreamKernel kernel{.code = "float map() { return gain * pow(x, 2.0) + (index - 3) % 10; }",
                        .streams = {{"x", array_of(Floats{-3, 2})}},
                        .values = {{"gain", 1.0}}};
    CHECK(values_of<float>(map(device(), kernel, DType::float32)) == Floats{16, 12});
    kernel.values.at("gain") = 1e-50;
    CHECK_THAT(error_of([&] { map(device(), kernel, DType::float32); }), mentions("float64"));
}

TEST_CASE("a reduction has the same bits on every run") {
    const Array values = upload(device(), random_array<double>({300007}, 1));
    const HostArray first = download(device(), sum(device(), values));
    const HostArray first_scan = download(device(), cumsum(device(), values));
    for (int run = 0; run < 5; ++run) {
        CHECK(same_bits(download(device(), sum(device(), values)), first));
        CHECK(same_bits(download(device(), cumsum(device(), values)), first_scan));
    }
}

TEST_CASE("scratch memory is pooled, and within the documented bounds") {
    const auto check = [](const std::string& op, const std::vector<Array>& inputs,
                          int64_t times = 2) {
        INFO(op);
        int64_t allowed = 32;  // A count or an end marker, whatever the size.
        device().engine().pool().release();
        const int64_t held = device().engine().pool().peak_bytes();
        for (const Array& input : inputs) allowed += times * input.bytes();
        for (const Array& result : run_op(device(), find_op(op), inputs).arrays)
            allowed += result.bytes();
        CHECK(device().engine().pool().peak_bytes() - held <= allowed);
        const int64_t made = device().engine().pool().buffers_made();
        run_op(device(), find_op(op), inputs);
        CHECK(device().engine().pool().buffers_made() == made);
    };
    const Array line = upload(device(), random_array<float>({32768}, 1));
    const Array square = line.reshaped({128, 256});
    for (const char* op : {"sum", "argmin", "cumsum", "sort", "histogram", "fft", "rfft"})
        check(op, {line});
    for (const char* op : {"sort", "argsort", "fft2", "rfft2", "gaussian", "sobel", "median"})
        check(op, {square});
    for (const char* op : {"sort", "compress"}) check(op, {line, line});
    for (const char* op : {"argsort", "unique"}) check(op, {line}, 4);
    check("reduce-by-key", {line, line}, 4);
    // The pool rounds small buffers up to a power of two, so this prime lies just below one.
    check("fft", {line.viewed_as(DType::complex64, {16381})}, 8);
}
