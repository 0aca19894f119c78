#pragma once

#include <array>
#include <cstdint>

#include "runnel/core/dtype.hpp"
#include "runnel/gl/capabilities.hpp"

namespace runnel {

/// How the tuned matmul lays out its work. Every size but `parts` is a power of two.
struct MatmulTiles {
    /// The part of the product that one group makes.
    int rows;
    int columns;
    /// Terms staged in shared memory at a time.
    int depth;
    /// The part that one thread makes.
    int thread_rows;
    int thread_columns;
    /// Consecutive threads that sit side by side in the tile.
    int strip;
    /// Each sum is cut into about so many parts, for products whose tiles would leave part of a
    /// GPU idle.
    int parts = 1;

    int threads() const { return rows / thread_rows * (columns / thread_columns); }
    int64_t shared_bytes(DType dtype) const;
    /// The length of about `parts` equal parts that leaves the fewest terms over.
    int64_t part_length(int64_t terms) const;
};

/// Refuses tiles that the kernel or the device cannot take, with the reason.
void check_tiles(const MatmulTiles& tiles, DType dtype, const gl::Limits& limits);

/// The tiles that should be fastest for these batches, rows, columns and terms.
MatmulTiles choose_tiles(const gl::Capabilities& device, DType dtype,
                         const std::array<int64_t, 4>& extent);

}  // namespace runnel
