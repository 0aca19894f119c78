// The benchmarks of the direct factorizations. Each check multiplies the results back together.
#include <cmath>
#include <numeric>

#include "bench/op_cases.hpp"

namespace runnel::bench {
namespace {

using Entry = std::function<double(int64_t row, int64_t column)>;

constexpr int64_t product_samples = 256;

/// Symmetric noise whose diagonal is large enough to make it positive definite and well
/// conditioned. With `shuffled`, its rows are reversed, so that elimination has to swap them.
HostArray definite_matrix(const Device& device, int64_t size, bool shuffled) {
    HostArray matrix = noise_array(device, {size, size}, 1);
    const std::span entries(reinterpret_cast<float*>(matrix.bytes().data()), matrix.size());
    const auto diagonal = static_cast<float>(2 * std::sqrt(size) + 2);
    for (int64_t row = 0; row < size; ++row) {
        for (int64_t column = 0; column < size; ++column) {
            entries[(shuffled ? size - 1 - row : row) * size + column] =
                row == column ? diagonal
                              : noise(std::min(row, column) * size + std::max(row, column), 1);
        }
    }
    return matrix;
}

Entry entries_of(const Numbers& matrix) {
    const int64_t width = matrix.size() / matrix.shape()[0];
    return [&matrix, width](int64_t row, int64_t column) { return matrix[row * width + column]; };
}

/// Compares evenly spread entries of `left @ right`, which is as large as `like`.
void compare_product(const Numbers& like, const Entry& left, const Entry& right,
                     const Entry& expected, Comparison& comparison) {
    const int64_t size = like.shape()[0];
    const int64_t width = like.size() / size;
    for (const int64_t at : spread_indices(like.size(), product_samples)) {
        double sum = 0;
        for (int64_t k = 0; k < size; ++k) sum += left(at / width, k) * right(k, at % width);
        comparison.add(sum, expected(at / width, at % width));
    }
}

void check_cholesky(OpCase::Arrays in, OpCase::Arrays out, Comparison& comparison) {
    const Entry l = entries_of(out[0]);
    const auto transposed = [&](int64_t i, int64_t j) { return l(j, i); };
    compare_product(in[0], l, transposed, entries_of(in[0]), comparison);
}

void check_lu(OpCase::Arrays in, OpCase::Arrays out, Comparison& comparison) {
    std::vector<int64_t> order(out[1].size());
    std::iota(order.begin(), order.end(), 0);
    for (int64_t row = 0; row < out[1].size(); ++row)
        std::swap(order[row], order.at(static_cast<size_t>(out[1][row])));
    const Entry both = entries_of(out[0]);
    const Entry a = entries_of(in[0]);
    const auto l = [&](int64_t i, int64_t j) { return i > j ? both(i, j) : i == j ? 1.0 : 0.0; };
    const auto u = [&](int64_t i, int64_t j) { return i <= j ? both(i, j) : 0.0; };
    const auto swapped = [&](int64_t i, int64_t j) { return a(order[i], j); };
    compare_product(in[0], l, u, swapped, comparison);
}

void check_solve(OpCase::Arrays in, OpCase::Arrays out, Comparison& comparison) {
    compare_product(in[1], entries_of(in[0]), entries_of(out[0]), entries_of(in[1]), comparison);
}

void check_inverse(OpCase::Arrays in, OpCase::Arrays out, Comparison& comparison) {
    const auto identity = [](int64_t i, int64_t j) { return i == j ? 1.0 : 0.0; };
    compare_product(in[0], entries_of(in[0]), entries_of(out[0]), identity, comparison);
}

void check_qr(OpCase::Arrays in, OpCase::Arrays out, Comparison& comparison) {
    const Entry q = entries_of(out[0]);
    compare_product(in[0], q, entries_of(out[1]), entries_of(in[0]), comparison);
    const auto transposed = [&](int64_t i, int64_t j) { return q(j, i); };
    compare_product(in[0], transposed, entries_of(in[0]), entries_of(out[1]), comparison);
}

auto one_matrix(bool shuffled) {
    return [shuffled](const Device& device, int64_t size) {
        return std::vector{definite_matrix(device, size, shuffled)};
    };
}

std::vector<HostArray> matrix_and_vector(const Device& device, int64_t size) {
    return {definite_matrix(device, size, true), noise_array(device, {size}, 2)};
}

}  // namespace

std::vector<OpCase> factor_cases() {
    return {{"cholesky", "of a square matrix", 2, one_matrix(false), check_cholesky},
            {"lu", "of a square matrix", 2, one_matrix(true), check_lu},
            {"solve", "for one right side", 2, matrix_and_vector, check_solve},
            {"inv", "of a square matrix", 2, one_matrix(true), check_inverse},
            {"qr", "of a square matrix, with Q", 2, one_matrix(false), check_qr}};
}

}  // namespace runnel::bench
