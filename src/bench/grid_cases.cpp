// The benchmarks of poisson, and of the ops that are sketches. Their inputs have known answers.
#include <cmath>
#include <numbers>

#include "bench/op_cases.hpp"

namespace runnel::bench {
namespace {

constexpr int64_t block_side = 16;
constexpr int64_t checked_cells = 4096;

/// A square of `value(x, y)`. It starts as noise, which refuses a size that the device cannot hold.
template <typename Value>
std::vector<HostArray> square_of(const Device& device, int64_t size, const Value& value) {
    std::vector<HostArray> inputs{noise_array(device, {size, size}, 1)};
    const std::span cells = inputs[0].values<float>();
    for (int64_t at = 0; at < std::ssize(cells); ++at)
        cells[at] = static_cast<float>(value(at % size, at / size));
    return inputs;
}

/// Compares some cells of a square result with `expected(x, y)`.
template <typename Expected>
void compare_square(const Numbers& result, Comparison& comparison, const Expected& expected) {
    const int64_t size = result.shape()[0];
    for (const int64_t at : spread_indices(result.size(), checked_cells))
        comparison.add(result[at], expected(at % size, at / size));
}

/// Two eigenvectors of the Laplacian between walls at 0, each divided by its eigenvalue or not.
double two_waves(int64_t x, int64_t y, int64_t size, bool is_solution) {
    double sum = 0;
    for (const double number : {1, 5}) {
        const double step = number * std::numbers::pi / static_cast<double>(size);
        const double wave = std::sin(step * (static_cast<double>(x) + 0.5)) *
                            std::sin(step * (static_cast<double>(y) + 0.5));
        sum += is_solution ? wave / (-8 * std::pow(std::sin(step / 2), 2)) : wave;
    }
    return sum;
}

OpCase poisson_case(std::string name, std::string subject, DType dtype, OptionValues options) {
    return {std::move(name),
            std::move(subject),
            2,
            [dtype](const Device& device, int64_t size) {
                const auto wave = [&](int64_t x, int64_t y) {
                    return two_waves(x, y, size, false);
                };
                return std::vector{convert(std::move(square_of(device, size, wave)[0]), dtype)};
            },
            [](OpCase::Arrays, OpCase::Arrays out, Comparison& comparison) {
                compare_square(out[0], comparison, [&](int64_t x, int64_t y) {
                    return two_waves(x, y, out[0].shape()[0], true);
                });
            },
            std::move(options),
            "poisson"};
}

/// Square blocks of ones, with a line of zeros before each.
std::vector<HostArray> blocks(const Device& device, int64_t size) {
    return square_of(device, size,
                     [](int64_t x, int64_t y) { return x % block_side > 0 && y % block_side > 0; });
}

void check_distances(OpCase::Arrays /*in*/, OpCase::Arrays out, Comparison& comparison) {
    const auto to_line = [size = out[0].shape()[0]](int64_t at) {
        const int64_t back = at % block_side;
        return static_cast<double>(at - back + block_side < size ? std::min(back, block_side - back)
                                                                 : back);
    };
    compare_square(out[0], comparison,
                   [&](int64_t x, int64_t y) { return std::min(to_line(x), to_line(y)); });
}

void check_labels(OpCase::Arrays in, OpCase::Arrays out, Comparison& comparison) {
    const int64_t size = out[0].shape()[0];
    compare_square(out[0], comparison, [&](int64_t x, int64_t y) {
        const int64_t block = y / block_side * ceil_div(size - 1, block_side) + x / block_side;
        return in[0][y * size + x] * static_cast<double>(block + 1);
    });
}

/// Columns of 0 and 1 in turn. Each moves toward its neighbours by the weight, once for each.
std::vector<HostArray> stripes(const Device& device, int64_t size) {
    return square_of(device, size, [](int64_t x, int64_t /*y*/) { return x % 2; });
}

void check_stripes(OpCase::Arrays /*in*/, OpCase::Arrays out, Comparison& comparison) {
    compare_square(out[0], comparison, [&](int64_t x, int64_t /*y*/) {
        const double move = (x > 0 ? 0.1 : 0) + (x + 1 < out[0].shape()[0] ? 0.1 : 0);
        return x % 2 == 0 ? move : 1 - move;
    });
}

}  // namespace

std::vector<OpCase> grid_cases() {
    return {poisson_case("poisson", "by multigrid in float64, to 1e-8", DType::float64,
                         {{"tol", 1e-8}}),
            poisson_case("poisson-single", "by multigrid in float32", DType::float32, {}),
            {"distance-transform",
             "of blocks of 15 by 15 cells",
             2,
             blocks,
             check_distances,
             {},
             "",
             2048},
            {"label", "of blocks of 15 by 15 cells", 2, blocks, check_labels, {}, "", 2048},
            {"denoise-tv",
             "of stripes, for 16 iterations",
             2,
             stripes,
             check_stripes,
             {{"iterations", 16.0}}}};
}

}  // namespace runnel::bench
