#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "runnel/compute/transfer.hpp"
#include "runnel/library/named_ops.hpp"
#include "selftest/answers.hpp"
#include "selftest/check.hpp"

namespace runnel::selftest {
namespace {

struct OpOutcome {
    std::string form;
    Doubles values;
};

OpOutcome apply_op(Device& device, std::string_view op, const std::vector<HostArray>& inputs,
                   const OptionValues& options = {}) {
    std::vector<Array> arrays;
    arrays.reserve(inputs.size());
    for (const HostArray& input : inputs) arrays.push_back(upload(device, input));
    const OpResult result = run_op(device, op, arrays, options);
    return {result.form, doubles_of(download(device, result.arrays.at(0)))};
}

Finding check_scan(Device& device) {
    const HostArray terms = sample(DType::int32, {1'000'003}, -1000, 1000);
    Doubles expected = doubles_of(terms);
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    const auto [form, found] = apply_op(device, "cumsum", {terms});
    return {form, mismatches(found, expected)};
}

Finding check_sort(Device& device) {
    // Each key comes several times, so an unstable sort shows.
    HostArray keys = sample(DType::float32, {300'007}, -1000, 1000);
    const std::span<float> values = keys.values<float>();
    for (size_t at = 50'021; at < values.size(); ++at) values[at] = values[at % 50'021];
    std::vector<int> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int index) { return values[index]; });
    const auto [form, found] = apply_op(device, "argsort", {keys});
    return {form, mismatches(found, Doubles(order.begin(), order.end()))};
}

Finding check_sums(Device& device, DType dtype) {
    constexpr int64_t columns = 5003;
    const HostArray terms = sample(dtype, {211, columns}, -1, 2);
    const Doubles values = doubles_of(terms);
    Doubles of_rows;
    for (auto row = values.begin(); row != values.end(); row += columns)
        of_rows.push_back(static_cast<double>(std::accumulate(row, row + columns, 0.0L)));
    const Doubles of_all{static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L))};
    const auto [form, found] = apply_op(device, "sum", {terms}, {{"axis", 1.0}});
    return {form, std::max(relative_error(found, of_rows),
                           relative_error(apply_op(device, "sum", {terms}).values, of_all))};
}

Finding check_argmax(Device& device) {
    constexpr int64_t columns = 5003;
    const HostArray terms = sample(DType::float32, {211, columns}, -1, 2);
    const Doubles values = doubles_of(terms);
    Doubles expected;
    for (auto row = values.begin(); row != values.end(); row += columns)
        expected.push_back(static_cast<double>(std::max_element(row, row + columns) - row));
    const auto [form, found] = apply_op(device, "argmax", {terms}, {{"axis", 1.0}});
    return {form, mismatches(found, expected)};
}

Doubles product_on_host(const HostArray& a, const HostArray& b) {
    const int64_t rows = a.shape()[0];
    const int64_t terms = b.shape()[0];
    const int64_t columns = b.shape()[1];
    const Doubles left = doubles_of(a);
    const Doubles right = doubles_of(b);
    Doubles product(rows * columns);
    for (int64_t row = 0; row < rows; ++row) {
        for (int64_t term = 0; term < terms; ++term) {
            const double factor = left[row * terms + term];
            for (int64_t column = 0; column < columns; ++column)
                product[row * columns + column] += factor * right[term * columns + column];
        }
    }
    return product;
}

Finding check_matmul(Device& device, int64_t rows, int64_t terms, int64_t columns) {
    const HostArray a = sample(DType::float32, {rows, terms}, -1, 1, 1);
    const HostArray b = sample(DType::float32, {terms, columns}, -1, 1, 2);
    const auto [form, found] = apply_op(device, "matmul", {a, b});
    return {form, relative_error(found, product_on_host(a, b))};
}

Finding check_solve(Device& device) {
    // One large entry in each row and column makes the matrix well conditioned. They lie off the
    // diagonal, so it needs pivoting.
    constexpr int64_t size = 151;
    HostArray a = sample(DType::float32, {size, size}, -1, 1, 1);
    for (int64_t row = 0; row < size; ++row)
        a.values<float>()[row * size + (7 * row + 3) % size] += 30;
    const HostArray x = sample(DType::float32, {size, 3}, -1, 1, 2);
    const HostArray b = convert(HostArray(x.shape(), product_on_host(a, x)), DType::float32);
    const auto [form, found] = apply_op(device, "solve", {a, b});
    return {form, relative_error(found, doubles_of(x))};
}

Finding check_fft(Device& device) {
    // The length has the factors 2, 3 and 5.
    constexpr int64_t length = 3000;
    HostArray signals(DType::complex64, {3, length});
    std::ranges::copy(sample(DType::float32, {3, length, 2}, -1, 1).bytes(),
                      signals.bytes().begin());
    const std::span<const std::complex<float>> values = signals.values<std::complex<float>>();
    std::vector<std::complex<double>> roots(length);
    for (int64_t at = 0; at < length; ++at)
        roots[at] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(at) / length);
    Doubles expected;
    for (int64_t first = 0; first < std::ssize(values); first += length) {
        for (int64_t frequency = 0; frequency < length; ++frequency) {
            std::complex<double> sum;
            for (int64_t at = 0; at < length; ++at)
                sum += std::complex<double>(values[first + at]) * roots[frequency * at % length];
            expected.insert(expected.end(), {sum.real(), sum.imag()});
        }
    }
    const auto [form, found] = apply_op(device, "fft", {signals});
    return {form, relative_error(found, expected)};
}

/// The first word of Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
uint32_t philox_on_host(uint32_t counter, uint64_t seed) {
    std::array<uint32_t, 4> words{counter};
    std::array key{static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32U)};
    for (int round = 0; round < 10; ++round) {
        const uint64_t first = uint64_t{0xD2511F53} * words[0];
        const uint64_t second = uint64_t{0xCD9E8D57} * words[2];
        words = {
            static_cast<uint32_t>(second >> 32U) ^ words[1] ^ key[0], static_cast<uint32_t>(second),
            static_cast<uint32_t>(first >> 32U) ^ words[3] ^ key[1], static_cast<uint32_t>(first)};
        key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
    }
    return words[0];
}

Finding check_random(Device& device) {
    constexpr uint32_t count = 100'003;
    constexpr uint64_t seed = 0x0123'4567'89ab'cdef;
    Doubles expected;
    for (uint32_t index = 0; index < count; ++index)
        expected.push_back(philox_on_host(index, seed) * 0x1p-32);
    const auto [form, found] = apply_op(
        device, "uniform", {}, {{"shape", Doubles{count}}, {"seed", std::to_string(seed)}});
    return {form, relative_error(found, expected)};
}

}  // namespace

Checks op_checks() {
    return {
        {"scan", Measure::mismatches, 0, check_scan},
        {"sort", Measure::mismatches, 0, check_sort},
        {"sum", Measure::relative, 2e-7, [](Device& on) { return check_sums(on, DType::float32); }},
        {"argmax", Measure::mismatches, 0, check_argmax},
        {"matmul", Measure::relative, 1e-5,
         [](Device& on) { return check_matmul(on, 515, 389, 523); }},
        {"matmul-large", Measure::relative, 1e-5,
         [](Device& on) { return check_matmul(on, 2048, 64, 2048); }},
        {"solve", Measure::relative, 1e-4, check_solve},
        {"fft", Measure::relative, 1e-5, check_fft},
        {"random", Measure::relative, 1e-7, check_random},
        {"sum-64", Measure::relative, 1e-13,
         [](Device& on) { return check_sums(on, DType::float64); }},
    };
}

}  // namespace runnel::selftest
