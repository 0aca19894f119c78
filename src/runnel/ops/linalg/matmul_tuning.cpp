#include "runnel/ops/linalg/matmul_tuning.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <span>

#include "runnel/core/fail.hpp"
#include "runnel/core/shape.hpp"

namespace runnel {
namespace {

constexpr int max_threads = 1024;

/// A tiling and its timing model, in nanoseconds. The times were fitted to 41 float32 shapes on an
/// H200, and only their ratios matter.
struct Candidate {
    MatmulTiles tiles;
    /// A multiprocessor's time per term is `per_group` for each group that it runs, plus `stalls`.
    double per_group;
    double stalls;
};

constexpr std::array candidates{
    Candidate{{128, 128, 8, 8, 8, 8}, 89.3, 10.5},
    Candidate{{64, 128, 8, 8, 8, 8}, 46.4, 12.0},
    Candidate{{64, 64, 8, 8, 4, 8}, 25.9, 12.1},
    Candidate{{32, 32, 16, 4, 4, 8}, 9.5, 6.8},
};

/// The only tiling whose stages of complex128 fit the least shared memory. Its times are borrowed.
constexpr Candidate widest_candidate{{32, 32, 8, 4, 4, 8}, 9.5, 6.8};

/// Adding up split sums costs a launch, and a trip to memory for each element of each part.
constexpr double per_launch = 11'300;
constexpr double per_stored_element = 0.0025;
/// Once the factors outgrow the cache, a stage takes at least as long as fetching the next.
constexpr double per_uncached_stage = 1000;
constexpr int64_t cached_bytes = int64_t{24} << 20;

constexpr int64_t shortest_part = 96;

/// The size of a product, and of the device that will compute it.
struct Job {
    int64_t batches;
    int64_t rows;
    int64_t columns;
    int64_t terms;
    int64_t element_bytes;
    int64_t multiprocessors;

    int64_t groups(const MatmulTiles& tiles) const {
        return batches * ceil_div(rows, tiles.rows) * ceil_div(columns, tiles.columns);
    }
};

/// A launch lasts as long as its busiest multiprocessor, so one group too many can double it.
double estimated_time(const Job& job, const Candidate& candidate) {
    const MatmulTiles& tiles = candidate.tiles;
    const int64_t length = tiles.part_length(job.terms);
    const int64_t busiest = ceil_div(job.groups(tiles) * tiles.parts, job.multiprocessors);
    double per_term = static_cast<double>(busiest) * candidate.per_group + candidate.stalls;
    if (job.batches * (job.rows + job.columns) * job.terms * job.element_bytes > cached_bytes) {
        per_term = std::max(per_term, per_uncached_stage / tiles.depth);
    }
    const double multiplying = per_term * static_cast<double>(length);
    if (tiles.parts == 1) return multiplying;
    const double per_part = per_stored_element * static_cast<double>(job.rows * job.columns);
    const double terms_over = job.terms % length == 0 ? 0 : per_launch + per_part;
    return multiplying + per_launch + per_part * tiles.parts + terms_over;
}

/// A thread's sums may take up to half of its registers. The rest hold the
/// factors, and the next stage on its way from memory.
bool fits_registers(const gl::Capabilities& device, const MatmulTiles& tiles, DType dtype) {
    const int64_t words = int64_t{tiles.thread_rows} * tiles.thread_columns * size_of(dtype) / 4;
    return 2 * words <= device.hardware.registers;
}

int64_t max_parts(const gl::Capabilities& device, const Job& job) {
    if (device.software || job.batches > 1) return 1;
    const int64_t spare_bytes = int64_t{device.is_large_card() ? 96 : 16} << 20;
    const int64_t part_bytes = job.rows * job.columns * job.element_bytes;
    return std::max<int64_t>(1, std::min(job.terms / shortest_part, spare_bytes / part_bytes));
}

}  // namespace

int64_t MatmulTiles::shared_bytes(DType dtype) const {
    constexpr int64_t stages = 2;
    constexpr int padding = 8;
    return stages * depth * (rows + columns + padding) * size_of(dtype);
}

int64_t MatmulTiles::part_length(int64_t terms) const {
    int64_t best = std::max<int64_t>(1, terms / parts);
    for (int64_t fewer = parts - parts / 16; fewer < parts && fewer <= terms; ++fewer) {
        if (terms % (terms / fewer) < terms % best) best = terms / fewer;
    }
    return best;
}

void check_tiles(const MatmulTiles& tiles, DType dtype, const gl::Limits& limits) {
    const auto require = [&](bool holds, std::string_view rule) {
        if (holds) return;
        throw_input_error("matmul: cannot use tiles of {}x{}x{} with {}x{} to a thread; {}",
                          tiles.rows, tiles.columns, tiles.depth, tiles.thread_rows,
                          tiles.thread_columns, rule);
    };
    for (const int size : {tiles.rows, tiles.columns, tiles.depth, tiles.thread_rows,
                           tiles.thread_columns, tiles.strip}) {
        require(size >= 4 && size <= 1024 && std::has_single_bit(static_cast<unsigned>(size)),
                "every size must be a power of two from 4 to 1024");
    }
    const int threads = tiles.threads();
    require(threads >= 1 && threads <= max_threads, "a group must have 1 to 1024 threads");
    require(tiles.strip <= tiles.columns / tiles.thread_columns, "the strip is wider than a tile");
    require(threads >= std::max({tiles.depth, tiles.rows / 4, tiles.columns / 4}) &&
                threads <= std::min(tiles.rows, tiles.columns) / 4 * tiles.depth,
            "the threads cannot share the loads evenly");
    require(tiles.shared_bytes(dtype) <= limits.shared_bytes,
            "they need more shared memory than the device has");
}

bool has_tuned_form(const gl::Capabilities& device, DType dtype) {
    constexpr int min_registers_for_doubles = 128;
    return real_dtype(dtype) != DType::float64 ||
           (device.hardware.registers >= min_registers_for_doubles &&
            !device.quirks.emulated_doubles);
}

MatmulTiles choose_tiles(const gl::Capabilities& device, DType dtype,
                         const std::array<int64_t, 4>& extent) {
    const auto [batches, rows, columns, terms] = extent;
    const Job job{batches, rows,           columns,
                  terms,   size_of(dtype), device.software ? 1 : device.hardware.multiprocessors};
    const int64_t limit = max_parts(device, job);
    double shortest = std::numeric_limits<double>::infinity();
    const std::span<const Candidate> choices = dtype == DType::complex128
                                                   ? std::span(&widest_candidate, 1)
                                                   : std::span<const Candidate>(candidates);
    MatmulTiles best = choices.back().tiles;
    for (Candidate candidate : choices) {
        if (!fits_registers(device, candidate.tiles, dtype)) continue;
        const auto consider = [&](int64_t parts) {
            if (parts < 1 || parts > limit) return;
            candidate.tiles.parts = static_cast<int>(parts);
            const double time = estimated_time(job, candidate);
            if (time >= shortest) return;
            shortest = time;
            best = candidate.tiles;
        };
        // The first list tends to divide the terms evenly; the second fills every multiprocessor.
        for (const int64_t parts : {1, 2, 3, 4, 6, 8, 12, 16, 32, 64}) consider(parts);
        for (const int64_t each : {1, 2, 4}) {
            consider(each * job.multiprocessors / job.groups(candidate.tiles));
        }
    }
    return best;
}

}  // namespace runnel
