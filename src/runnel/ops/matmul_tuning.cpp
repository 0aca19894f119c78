#include "runnel/ops/matmul_tuning.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "runnel/core/fail.hpp"
#include "runnel/core/shape.hpp"

namespace runnel {
namespace {

constexpr int most_threads = 1024;

struct Candidate {
    DType dtype;
    MatmulTiles tiles;
    /// With fewer groups than this, smaller tiles keep more of a GPU busy.
    int64_t fewest_groups;
    /// So many run at once on a large GPU.
    int64_t wanted_groups;
};

/// Best first; measured on an H100. The last fits every device in both dtypes.
constexpr std::array candidates{
    Candidate{DType::float32, {128, 128, 8, 8, 8, 8}, 128, 264},
    Candidate{DType::float32, {64, 64, 8, 8, 4, 8}, 128, 528},
    Candidate{DType::float64, {64, 64, 8, 8, 4, 8}, 128, 528},
    Candidate{DType::float32, {32, 32, 8, 4, 4, 8}, 0, 1056},
};

/// With fewer terms, storing and adding the parts costs more than they gain.
constexpr int64_t shortest_part = 512;

}  // namespace

int64_t MatmulTiles::shared_bytes(DType dtype) const {
    constexpr int64_t stages = 2;
    constexpr int padding = 8;
    return stages * depth * (rows + columns + padding) * size_of(dtype);
}

void check_tiles(const MatmulTiles& tiles, DType dtype, const gl::Limits& limits) {
    const auto require = [&](bool holds, std::string_view rule) {
        if (holds) return;
        refuse("matmul: cannot use tiles of {}x{}x{} with {}x{} to a thread; {}", tiles.rows,
               tiles.columns, tiles.depth, tiles.thread_rows, tiles.thread_columns, rule);
    };
    for (const int size : {tiles.rows, tiles.columns, tiles.depth, tiles.thread_rows,
                           tiles.thread_columns, tiles.strip}) {
        require(size >= 4 && size <= 1024 && std::has_single_bit(static_cast<unsigned>(size)),
                "every size must be a power of two from 4 to 1024");
    }
    const int threads = tiles.threads();
    require(threads >= 1 && threads <= most_threads, "a group must have 1 to 1024 threads");
    require(tiles.strip <= tiles.columns / tiles.thread_columns, "the strip is wider than a tile");
    require(threads >= std::max({tiles.depth, tiles.rows / 4, tiles.columns / 4}) &&
                threads <= std::min(tiles.rows, tiles.columns) / 4 * tiles.depth,
            "the threads cannot share the loads evenly");
    require(tiles.shared_bytes(dtype) <= limits.shared_bytes,
            "they need more shared memory than the device has");
}

MatmulTiles choose_tiles(const gl::Capabilities& device, DType dtype,
                         const std::array<int64_t, 4>& extent) {
    const auto [batches, rows, columns, terms] = extent;
    const int64_t most_parts =
        device.software || batches > 1 ? 1 : std::max<int64_t>(1, terms / shortest_part);
    for (auto [candidate_dtype, tiles, fewest_groups, wanted_groups] : candidates) {
        const int64_t groups =
            batches * ceil_div(rows, tiles.rows) * ceil_div(columns, tiles.columns);
        const bool half_full = 2 * batches * rows * columns > groups * tiles.rows * tiles.columns;
        tiles.parts = static_cast<int>(std::clamp<int64_t>(wanted_groups / groups, 1, most_parts));
        const bool fills_device = device.software || groups * tiles.parts >= fewest_groups;
        const bool last_resort = fewest_groups == 0;
        if (last_resort || (candidate_dtype == dtype && half_full && fills_device &&
                            tiles.shared_bytes(dtype) <= device.limits.shared_bytes)) {
            return tiles;
        }
    }
    return candidates.back().tiles;
}

}  // namespace runnel
