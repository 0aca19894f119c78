#include "runnel/ops/signal/fft_passes.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "runnel/compute/engine.hpp"
#include "runnel/ops/signal/fft_butterfly.hpp"
#include "runnel/ops/signal/fft_plain.hpp"

namespace runnel {
namespace {

using std::to_string;

/// The shared memory that every device has.
constexpr int64_t max_tile_bytes = 32768;
/// The tile size when the radix allows it. Smaller tiles let more groups run at once.
constexpr int64_t default_tile_bytes = 16384;
/// A strided pass keeps neighboring lines together, so that its loads coalesce: a cache line of
/// them if the tile has room, and never less than a sector.
constexpr int64_t cache_line_bytes = 128;
constexpr int64_t sector_bytes = 32;
constexpr int64_t max_line_points = 4096;
/// Longer strided lines fit in shared memory too, but two passes over them are no slower.
constexpr int64_t max_strided_radix = 1152;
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

/// One launch of ops/signal/fft.comp.
struct FftPass {
    /// The step that a real signal's transform takes after or before the complex one.
    enum class RealStep { none, untangle, tangle };

    /// Complex.
    DType dtype;
    AxisView lines;
    int64_t radix;
    /// The product of the radices of the passes before.
    int64_t done = 1;
    RealStep real_step = RealStep::none;

    bool loads_across() const { return lines.length / radix * lines.inner > 1; }
    bool stores_across() const { return done * lines.inner > 1; }
};

/// How a group holds its part of a pass in shared memory.
struct FftTile {
    /// The number of lines.
    int64_t width;
    /// Real and imaginary parts take turns.
    bool in_turn;
};

FftTile choose_tile(const FftPass& pass, bool software) {
    const int64_t line_bytes = pass.radix * size_of(pass.dtype);
    // On a software renderer, more butterflies per thread cost more to compile than they save.
    if (software) {
        const int64_t width = std::max<int64_t>(1, 2 * ArrayKernel::threads / pass.radix);
        return {width, width * line_bytes > max_tile_bytes};
    }
    int64_t run_bytes = cache_line_bytes;
    while (run_bytes > sector_bytes && run_bytes * pass.radix > max_tile_bytes) run_bytes /= 2;
    const int64_t min_width = pass.loads_across() ? run_bytes / size_of(pass.dtype) : 1;
    const int64_t width = std::max(min_width, default_tile_bytes / line_bytes);
    return {width, width * line_bytes > default_tile_bytes &&
                       pass.real_step != FftPass::RealStep::untangle};
}

/// Each twiddle of a butterfly is a root, or the product of two earlier ones. Rounding errors add
/// up in products, so doubles take no product of products.
std::vector<Slots> twiddles_of(int64_t points, DType dtype) {
    std::vector<Slots> twiddles;
    for (int64_t point = 1; point < points; ++point) {
        const int64_t low = dtype == DType::complex128 ? point % 4 : point & -point;
        twiddles.push_back({{"P", to_string(point)},
                            {"LOW", to_string(low)},
                            {"HIGH", to_string(low == 0 ? 0 : point - low)}});
    }
    return twiddles;
}

Lists stages_of(const FftPass& pass, const FftTile& tile) {
    // A tile holds half as many doubles, and smaller butterflies keep more threads busy with them.
    const int64_t max_points = pass.dtype == DType::complex128 ? primes.front() : 16;
    const std::vector<int64_t> radices = split_into_radices(pass.radix, max_points);
    Lists lists;
    for (const char* member : tile.in_turn ? std::vector{".x", ".y"} : std::vector{""})
        lists["TURN"].push_back({{"T", to_string(lists["TURN"].size())}, {"MEMBER", member}});
    int64_t before = 1;
    for (int64_t stage = 0; stage < std::ssize(radices); ++stage) {
        const int64_t points = radices[stage];
        const bool last = stage + 1 == std::ssize(radices);
        const Butterfly butterfly = butterfly_of(points, pass.dtype);
        for (const std::string& code : butterfly.statements)
            lists["STATEMENT_" + to_string(stage)].push_back({{"CODE", code}});
        lists["TWIDDLE_" + to_string(stage)] = twiddles_of(points, pass.dtype);
        const int64_t tasks = tile.width * pass.radix / points;
        lists["STAGE"].push_back(
            {{"S", to_string(stage)},
             {"PRIOR", to_string(stage - 1)},
             {"LAST", flag(last)},
             {"POINTS", to_string(points)},
             {"PARAMETERS", butterfly.parameters},
             {"BEFORE", to_string(before)},
             {"UNIT", real_constant(root_unit(before * points), pass.dtype)},
             {"COUNT", to_string(ceil_div(tasks, ArrayKernel::threads))},
             {"ACROSS", flag(last && stage > 0 ? pass.stores_across() : pass.loads_across())}});
        before *= points;
    }
    lists["UNITS"] = {{{"PASSUNIT", real_constant(root_unit(pass.done * pass.radix), pass.dtype)},
                       {"REALUNIT", real_constant(root_unit(2 * pass.radix), pass.dtype)}}};
    return lists;
}

/// Identifies a pass's launch in the `LaunchCache`.
std::string launch_key(const FftPass& pass, const Array& values, const Array& result, bool inverse,
                       double scale) {
    const std::array<int64_t, 14> numbers{static_cast<int64_t>(values.dtype()),
                                          static_cast<int64_t>(pass.dtype),
                                          static_cast<int64_t>(pass.real_step),
                                          pass.lines.outer,
                                          pass.lines.length,
                                          pass.lines.inner,
                                          pass.radix,
                                          pass.done,
                                          values.size(),
                                          result.size(),
                                          values.packed() ? 1 : 0,
                                          result.shares_memory_with(values) ? 1 : 0,
                                          inverse ? 1 : 0,
                                          std::bit_cast<int64_t>(scale)};
    return std::string("fft pass ")
        .append(reinterpret_cast<const char*>(numbers.data()), sizeof(numbers));
}

/// `result` may be `values` itself if the pass is the only one, since a group then stores just the
/// elements that it loaded.
void run_pass(Device& device, const FftPass& pass, const Array& values, const Array& result,
              bool inverse, double scale) {
    Engine& engine = device.engine();
    std::string key = launch_key(pass, values, result, inverse, scale);
    if (const auto cost = engine.launch_cache().repeat(key, {&values, 1}, result))
        return engine.pace(*cost);
    const FftTile tile = choose_tile(pass, engine.capabilities().software);
    const int64_t count = pass.lines.count() * pass.lines.length / pass.radix;
    const bool last = pass.done * pass.radix == pass.lines.length;
    const bool in_place = result.shares_memory_with(values);
    const double sign = inverse ? -1 : 1;
    ArrayKernel kernel = fft_kernel(device, "ops/signal/fft.comp", values);
    if (in_place) {
        kernel.update("result", result, {0, result.size()});
    } else {
        kernel.gather("x", values).scatter("result", result);
    }
    const bool fixed = pass.lines.inner == 1;
    if (!fixed) kernel.set("inner", pass.lines.inner);
    kernel.slot("SIZE", pass.lines.length)
        .slot("INNER", fixed ? pass.lines.inner : 0)
        .slot("RADIX", pass.radix)
        .slot("DONE", pass.done)
        .slot("WIDTH", tile.width)
        .slot("INTURN", flag(tile.in_turn))
        .slot("SWIZZLE", tile.in_turn && pass.dtype == DType::complex64 ? 31 : 15)
        .slot("INPLACE", flag(in_place))
        .slot("LOADSACROSS", flag(pass.loads_across()))
        .slot("UNTANGLES", flag(pass.real_step == FftPass::RealStep::untangle))
        .slot("TANGLES", flag(pass.real_step == FftPass::RealStep::tangle))
        .lists("", [&] { return stages_of(pass, tile); })
        .keep_launch(std::move(key))
        .set("lines", count)
        .set("in_scale", std::array{1.0, sign})
        .set("out_scale", last ? std::array{scale, sign * scale} : std::array{1.0, 1.0})
        .run(ceil_div(count, tile.width), 8 * size_of(pass.dtype));
}

Array run_real_pass(Device& device, const Array& values, int64_t size, FftPass::RealStep step,
                    double scale) {
    const bool inverse = step == FftPass::RealStep::tangle;
    const int64_t half = size / 2;
    const int64_t count = values.size() / (inverse ? half + 1 : half);
    Array result =
        device.engine().allocate_pooled(values.dtype(), {count * (inverse ? half : half + 1)});
    run_pass(device, {values.dtype(), {count, half, 1}, half, 1, step}, values, result, inverse,
             scale);
    return result;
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

ArrayKernel fft_kernel(Device& device, const char* path, const Array& values) {
    const DType part = real_dtype(values.dtype());
    ArrayKernel kernel(device, path);
    kernel.slot("PART", glsl_type(part))
        .slot("COMPLEX", glsl_type(complex_dtype(part)))
        .slot("DOUBLE", flag(part == DType::float64))
        .slot("REAL", flag(part == values.dtype()));
    return kernel;
}

long double root_unit(int64_t order) {
    return std::numbers::pi_v<long double> / (2 * order);
}

Array fft_passes(Device& device, Array values, const AxisView& lines, bool inverse, double scale) {
    if (emulates_doubles(device.engine().capabilities(), values.dtype())) {
        int64_t rest = lines.length;
        const std::vector<int64_t> factors = rest == 1 ? std::vector{rest} : take_factors(rest);
        return fft_plain_passes(device, std::move(values), lines, factors, inverse, scale);
    }
    FftPass pass{complex_dtype(values.dtype()), lines, lines.length};
    const bool is_one_line = lines.inner == 1 && lines.length <= max_line_points;
    for (const int64_t radix :
         split_into_radices(lines.length, is_one_line ? max_line_points : max_strided_radix)) {
        pass.radix = radix;
        const bool in_place = radix == lines.length && values.dtype() == pass.dtype &&
                              !values.is_shared() && !values.packed() &&
                              !exceeds_block(device, values);
        Array result =
            in_place ? values : device.engine().allocate_pooled(pass.dtype, values.shape());
        run_pass(device, pass, values, result, inverse, scale);
        values = std::move(result);
        pass.done *= radix;
    }
    return values;
}

bool fits_real_pass(const Device& device, int64_t size, DType dtype) {
    return !emulates_doubles(device.engine().capabilities(), dtype) && size % 2 == 0 &&
           size * size_of(real_dtype(dtype)) <= max_tile_bytes && is_smooth(size);
}

Array real_fft_pass(Device& device, const Array& pairs, int64_t size, double scale) {
    return run_real_pass(device, pairs, size, FftPass::RealStep::untangle, scale);
}

Array inverse_real_fft_pass(Device& device, const Array& spectra, int64_t size, double scale) {
    return run_real_pass(device, spectra, size, FftPass::RealStep::tangle, scale);
}

}  // namespace runnel
