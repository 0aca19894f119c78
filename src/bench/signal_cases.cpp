// The benchmarks of transforms, filters and sparse matrices.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/op_cases.hpp"
#include "runnel/core/fail.hpp"

namespace runnel::bench {
namespace {

using Arrays = OpCase::Arrays;
using Inputs = std::vector<HostArray>;
using Complex = std::complex<double>;

constexpr int64_t checked_bins = 8;
constexpr int64_t checked_cells = 1024;
constexpr int kernel_side = 7;

Complex complex_at(const Numbers& values, int64_t at) {
    return values.is_complex() ? Complex(values[2 * at], values[2 * at + 1]) : values[at];
}

/// One bin of the transform along the last `axes` axes, each of `size`, by the defining sum.
Complex direct_sum(const Numbers& input, int axes, int64_t size, const Shape& bin, double sign,
                   bool from_half) {
    std::vector<Complex> roots(size);
    for (int64_t k = 0; k < size; ++k) {
        roots[k] = std::polar(
            1.0, sign * 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(size));
    }
    const int64_t width = input.shape().back();
    const int64_t rows = axes == 1 ? 1 : input.size() / width;
    Complex sum;
    for (int64_t row = 0; row < rows; ++row) {
        Complex along;
        for (int64_t x = 0; x < width; ++x) {
            const double copies = from_half && x > 0 && 2 * x < size ? 2 : 1;
            along += copies * complex_at(input, (axes == 1 ? bin[1] : row) * width + x) *
                     roots[x * bin[2] % size];
        }
        sum += along * roots[(row % size * bin[1] + row / size * bin[0]) % size];
    }
    return from_half ? sum.real() : sum;
}

OpCase fft_case(const std::string& stem, int axes) {
    const bool inverse = stem[0] == 'i';
    const bool real = stem.find('r') != std::string::npos;
    OpCase task{stem + std::array{"", "2", "n"}.at(axes - 1),
                axes == 1   ? "of the rows of a square"
                : axes == 2 ? "of a square"
                            : "of a cube",
                std::max(axes, 2)};
    task.inputs = [=, rank = task.axes](const Device& device, int64_t size) {
        Shape shape(rank, size);
        if (real && !inverse) return Inputs{noise_array(device, shape, 1)};
        if (real) shape.back() = size / 2 + 1;
        HostArray values(DType::complex64, shape);
        std::ranges::copy(noise_array(device, {2 * values.size()}, 1).bytes(),
                          values.bytes().begin());
        return Inputs{values};
    };
    task.compare = [=](Arrays in, Arrays out, Comparison& comparison) {
        const int64_t width = out[0].shape().back();
        const int64_t size = out[0].shape().front();
        if (real && inverse && width != size)
            throw_input_error("the size for irfft must be even, not {}", size);
        for (const int64_t at : spread_indices(out[0].size(), checked_bins)) {
            const Shape bin{at / width / size, at / width % size, at % width};
            const Complex expected =
                direct_sum(in[0], axes, size, bin, inverse ? 1 : -1, real && inverse) /
                (inverse ? std::pow(size, axes) : 1);
            comparison.add(complex_at(out[0], at).real(), expected.real());
            comparison.add(complex_at(out[0], at).imag(), expected.imag());
        }
    };
    return task;
}

Inputs noise_square(const Device& device, int64_t size) {
    return {noise_array(device, {size, size}, 1)};
}

/// `cell(dx, dy)` is a neighbor's value, or 0 past the edges.
using Neighbors = const std::function<double(int, int)>&;

OpCase filter_case(const char* name, const char* subject, OptionValues options,
                   const std::function<double(Neighbors, Arrays)>& expected) {
    options.emplace("mode", std::string("constant"));
    return {name,
            subject,
            2,
            noise_square,
            [expected](Arrays in, Arrays out, Comparison& comparison) {
                const int64_t size = in[0].shape()[0];
                for (const int64_t at : spread_indices(out[0].size(), checked_cells)) {
                    const auto cell = [&](int dx, int dy) {
                        const int64_t x = at % size + dx;
                        const int64_t y = at / size + dy;
                        return std::min(x, y) < 0 || std::max(x, y) >= size ? 0
                                                                            : in[0][y * size + x];
                    };
                    comparison.add(out[0][at], expected(cell, in));
                }
            },
            std::move(options)};
}

double over_box(int radius, const std::function<double(int, int)>& term) {
    double sum = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) sum += term(dx, dy);
    }
    return sum;
}

std::vector<OpCase> filter_cases() {
    OpCase convolve =
        filter_case("convolve", "of a square with 7x7 taps", {{"mode", std::string("same")}},
                    [](Neighbors cell, Arrays in) {
                        constexpr int radius = kernel_side / 2;
                        return over_box(radius, [&](int dx, int dy) {
                            return cell(dx, dy) * in[1][(radius - dy) * kernel_side + radius - dx];
                        });
                    });
    convolve.inputs = [](const Device& device, int64_t size) {
        return Inputs{noise_array(device, {size, size}, 1),
                      noise_array(device, {kernel_side, kernel_side}, 2)};
    };
    return {
        convolve,
        filter_case("gaussian", "of a square, with sigma 2", {{"sigma", 2.0}},
                    [](Neighbors cell, Arrays) {
                        const auto bell = [](int dx, int dy) {
                            return std::exp(-(dx * dx + dy * dy) / 8.0);
                        };
                        return over_box(
                                   8, [&](int dx, int dy) { return cell(dx, dy) * bell(dx, dy); }) /
                               over_box(8, bell);
                    }),
        filter_case("sobel", "of a square", {},
                    [](Neighbors cell, Arrays) {
                        return over_box(1, [&](int dx, int dy) {
                            return cell(dx, dy) * dx * (2 - std::abs(dy));
                        });
                    }),
        filter_case("median", "of a square, over 3x3", {},
                    [](Neighbors cell, Arrays) {
                        std::array<double, 9> window{};
                        for (int at = 0; at < 9; ++at) window.at(at) = cell(at % 3 - 1, at / 3 - 1);
                        std::ranges::sort(window);
                        return window[4];
                    }),
        {"transpose", "of a square", 2, noise_square,
         [](Arrays in, Arrays out, Comparison& comparison) {
             const int64_t size = in[0].shape()[0];
             for (const int64_t at : spread_indices(size * size, checked_cells))
                 comparison.add(out[0][at], in[0][at % size * size + at / size]);
         }}};
}

/// The 5-point Laplacian of a square grid plus the identity, and a vector.
Inputs laplacian(const Device& device, int64_t size, bool dense_first_row) {
    const HostArray vector = noise_array(device, {size * size}, 1);
    if (6 * vector.size() > INT32_MAX)
        throw_input_error("a grid of {} a side has too many nonzeros", size);
    std::vector<int32_t> offsets{0};
    std::vector<int32_t> columns;
    std::vector<float> values;
    for (int64_t row = 0; row < size * size; ++row) {
        const auto add = [&](int64_t column, float value) {
            columns.push_back(static_cast<int32_t>(column));
            values.push_back(value);
        };
        if (row == 0 && dense_first_row) {
            for (int64_t column = 0; column < size * size; ++column) add(column, noise(column, 2));
        } else {
            if (row >= size) add(row - size, -1);
            if (row % size > 0) add(row - 1, -1);
            add(row, 5);
            if (row % size < size - 1) add(row + 1, -1);
            if (row + size < size * size) add(row + size, -1);
        }
        offsets.push_back(static_cast<int32_t>(columns.size()));
    }
    return {HostArray({std::ssize(offsets)}, offsets), HostArray({std::ssize(columns)}, columns),
            HostArray({std::ssize(values)}, values), vector};
}

double row_times(Arrays matrix, int64_t row, const Numbers& x) {
    double sum = 0;
    for (auto at = static_cast<int64_t>(matrix[0][row]);
         at < static_cast<int64_t>(matrix[0][row + 1]); ++at) {
        sum += matrix[2][at] * x[static_cast<int64_t>(matrix[1][at])];
    }
    return sum;
}

OpCase sparse_case(const char* name, const char* subject, const std::string& op,
                   bool dense_first_row) {
    return {name,
            subject,
            2,
            [=](const Device& device, int64_t size) {
                return laplacian(device, size, dense_first_row);
            },
            [solves = op == "cg"](Arrays in, Arrays out, Comparison& comparison) {
                for (int64_t row = 0; row < out[0].size(); ++row) {
                    solves ? comparison.add(row_times(in, row, out[0]), in[3][row])
                           : comparison.add(out[0][row], row_times(in, row, in[3]));
                }
            },
            op == "cg" ? OptionValues{{"tol", 1e-6}} : OptionValues{},
            op,
            2048};
}

}  // namespace

std::vector<OpCase> signal_cases() {
    std::vector<OpCase> cases = filter_cases();
    for (const char* stem : {"fft", "ifft", "rfft", "irfft"}) {
        for (const int axes : {1, 2, 3}) cases.push_back(fft_case(stem, axes));
    }
    cases.push_back(sparse_case("spmv", "with a 5-point Laplacian", "spmv", false));
    cases.push_back(sparse_case("spmv-dense-row", "with one dense row in it", "spmv", true));
    cases.push_back(sparse_case("cg", "on the same Laplacian, to 1e-6", "cg", false));
    return cases;
}

}  // namespace runnel::bench
