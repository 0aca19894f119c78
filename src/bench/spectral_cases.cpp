// The benchmarks of the spectral decompositions. Each check compares A times a vector with its
// value times the vector that it should give.
#include <complex>

#include "bench/op_cases.hpp"

namespace runnel::bench {
namespace {

std::complex<double> entry_of(const Numbers& numbers, int64_t index) {
    if (!numbers.is_complex()) return numbers[index];
    return {numbers[2 * index], numbers[2 * index + 1]};
}

/// The results are the values, the vectors that A gives, and for an SVD the rows that it takes.
void check_spectrum(OpCase::Arrays in, OpCase::Arrays out, Comparison& comparison) {
    constexpr int64_t samples = 64;
    const int64_t size = out[0].size();
    for (const int64_t column : spread_indices(size, samples)) {
        const auto taken = [&](int64_t at) {
            return out.size() > 2 ? out[2][column * size + at]
                                  : entry_of(out[1], at * size + column);
        };
        for (const int64_t row : spread_indices(size, samples)) {
            std::complex<double> product = 0;
            for (int64_t at = 0; at < size; ++at) product += in[0][row * size + at] * taken(at);
            const auto expected = entry_of(out[0], column) * entry_of(out[1], row * size + column);
            comparison.add(product.real(), expected.real());
            comparison.add(product.imag(), expected.imag());
        }
        double squares = 0;
        for (int64_t at = 0; at < size; ++at) squares += std::norm(taken(at));
        comparison.add(squares, 1);
    }
}

std::vector<HostArray> general_noise(const Device& device, int64_t size) {
    return {noise_array(device, {size, size}, 1)};
}

std::vector<HostArray> symmetric_noise(const Device& device, int64_t size) {
    std::vector<HostArray> inputs = general_noise(device, size);
    const std::span entries = inputs[0].values<float>();
    for (int64_t row = 0; row < size; ++row) {
        for (int64_t column = 0; column < row; ++column)
            entries[column * size + row] = entries[row * size + column];
    }
    return inputs;
}

}  // namespace

std::vector<OpCase> spectral_cases() {
    return {{"eigh", "of a symmetric matrix", 2, symmetric_noise, check_spectrum, {}, "", 1024},
            {"eig", "of a square matrix", 2, general_noise, check_spectrum, {}, "", 256},
            {"svd", "of a square matrix", 2, general_noise, check_spectrum, {}, "", 1024}};
}

}  // namespace runnel::bench
