#include "runnel/ops/signal/fft_passes.hpp"

#include "runnel/compute/engine.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace runnel {
namespace {

using std::to_string;

/// The complex numbers that fit the 32 KiB of shared memory that every device has.
constexpr int64_t tile_points = 4096;
/// The tile size when the radix allows it. Smaller tiles let more groups run at once.
constexpr int64_t default_points = tile_points / 2;
/// A strided pass keeps this many neighboring lines together, so that its loads coalesce.
constexpr int64_t min_strided_lines = 8;
constexpr int64_t largest_strided_radix = tile_points / min_strided_lines;
constexpr std::array<int64_t, 6> primes{13, 11, 7, 5, 3, 2};

/// Divides the small prime factors out of `length`, and returns them, largest first.
std::vector<int64_t> take_factors(int64_t& length) {
    std::vector<int64_t> factors;
    for (const int64_t prime : primes) {
        for (; length > 1 && length % prime == 0; length /= prime) factors.push_back(prime);
    }
    return factors;
}

/// Factors `length` into the fewest radices of at most `max_radix`, as nearly equal as possible.
std::vector<int64_t> split_into_radices(int64_t length, int64_t max_radix) {
    const std::vector<int64_t> factors = take_factors(length);
    for (size_t count = 1;; ++count) {
        std::vector<int64_t> parts(count, 1);
        for (const int64_t factor : factors) *std::ranges::min_element(parts) *= factor;
        if (std::ranges::max(parts) <= max_radix) return parts;
    }
}

/// The radices of one pass's butterflies: each is a power of two or an odd prime.
std::vector<int64_t> stage_radices(int64_t radix) {
    const int64_t power_of_two = int64_t{1} << std::countr_zero(static_cast<uint64_t>(radix));
    int64_t odd = radix / power_of_two;
    std::vector<int64_t> radices = take_factors(odd);
    if (power_of_two == 1 && radix > 1) return radices;
    for (const int64_t part : split_into_radices(power_of_two, 16)) radices.push_back(part);
    return radices;
}

std::string roots_of_unity(int64_t count) {
    std::vector<std::string> roots;
    for (int64_t index = 0; index < count; ++index) {
        const double angle =
            -2 * std::numbers::pi * static_cast<double>(index) / static_cast<double>(count);
        roots.push_back(format_text("vec2({:.9f}, {:.9f})", std::cos(angle), std::sin(angle)));
    }
    return format_text("{}", fmt::join(roots, ", "));
}

Lists stages_of(int64_t radix, int64_t width, bool loads_across, bool stores_across) {
    const std::vector<int64_t> radices = stage_radices(radix);
    std::vector<Slots> stages;
    int64_t before = 1;
    for (const int64_t points : radices) {
        const bool last = stages.size() + 1 == radices.size();
        stages.push_back(
            {{"S", to_string(stages.size())},
             {"PRIOR", to_string(std::ssize(stages) - 1)},
             {"LAST", flag(last)},
             {"POINTS", to_string(points)},
             {"PAIRS", to_string(points / 2)},
             {"LEVELS", to_string(std::countr_zero(static_cast<uint64_t>(points)))},
             {"ROOTS", roots_of_unity(points)},
             {"BEFORE", to_string(before)},
             {"COUNT", to_string(ceil_div(width * radix / points, ArrayKernel::threads))},
             {"ACROSS", flag(last && !stages.empty() ? stores_across : loads_across)}});
        before *= points;
    }
    return {{"STAGE", stages}};
}

}  // namespace

bool is_smooth(int64_t length) {
    take_factors(length);
    return length == 1;
}

int64_t next_fast_length(int64_t length) {
    int64_t best = INT64_MAX;
    for (const int64_t odd : {1, 3, 5, 7, 9, 15, 25, 27, 45}) {
        best = std::min(best,
                        odd * static_cast<int64_t>(std::bit_ceil<uint64_t>(ceil_div(length, odd))));
    }
    return best;
}

Array fft_passes(Device& device, Array values, const AxisView& lines, bool inverse, double scale) {
    const int64_t size = lines.length;
    const bool one_pass = lines.inner == 1 && size <= tile_points;
    const double sign = inverse ? -1 : 1;
    // On a software renderer, more butterflies per thread cost more to compile than they save.
    const bool software = device.engine().capabilities().software;
    const int64_t min_lines = one_pass || software ? 1 : min_strided_lines;
    const int64_t wanted_points = software ? 2 * ArrayKernel::threads : default_points;
    int64_t done = 1;
    for (const int64_t radix :
         one_pass ? std::vector{size} : split_into_radices(size, largest_strided_radix)) {
        const int64_t count = lines.count() * size / radix;
        const int64_t width = std::max(min_lines, wanted_points / radix);
        const bool loads_across = size / radix * lines.inner > 1;
        const bool stores_across = done * lines.inner > 1;
        const bool last = done * radix == size;
        Array result = device.engine().allocate_pooled(DType::complex64, values.shape());
        ArrayKernel(device, "ops/signal/fft.comp")
            .slot("SIZE", size)
            .slot("INNER", lines.inner)
            .slot("RADIX", radix)
            .slot("DONE", done)
            .slot("WIDTH", width)
            .slot("INTURN", flag(!software && radix * width > default_points))
            .slot("LOADSACROSS", flag(loads_across))
            .slot("REAL", flag(values.dtype() != DType::complex64))
            .lists("", [&] { return stages_of(radix, width, loads_across, stores_across); })
            .gather("x", values)
            .scatter("result", result)
            .set("lines", count)
            .set("in_scale", std::array{1.0, done == 1 ? sign : 1})
            .set("out_scale", last ? std::array{scale, sign * scale} : std::array{1.0, 1.0})
            .run(ceil_div(count, width), 64);
        values = std::move(result);
        done *= radix;
    }
    return values;
}

}  // namespace runnel
