#pragma once

#include <array>
#include <cstdint>

#include "runnel/core/dtype.hpp"
#include "runnel/gl/capabilities.hpp"

namespace runnel {

/// How the tuned matmul lays out its work. Every size but `parts` is a power of two.
struct MatmulTiles {
    /// The tile of the product that one group computes.
    int rows;
    int columns;
    /// Terms staged in shared memory at a time.
    int depth;
    /// The block that one thread computes.
    int thread_rows;
    int thread_columns;
    /// How many consecutive threads sit side by side in the tile.
    int strip;
    /// Each sum is split into about this many parts (split-K), if the tiles alone would leave part
    /// of the GPU idle.
    int parts = 1;

    int threads() const { return rows / thread_rows * (columns / thread_columns); }
    int64_t shared_bytes(DType dtype) const;
    /// The length of about `parts` equal parts, chosen to leave the fewest terms over.
    int64_t part_length(int64_t terms) const;
};

/// Throws an InputError with the reason if the kernel or the device cannot use these tiles.
void check_tiles(const MatmulTiles& tiles, DType dtype, const gl::Limits& limits);

/// False for doubles where even the smallest tiles would spill registers or, if they are emulated,
/// take minutes to compile.
bool has_tuned_form(const gl::Capabilities& device, DType dtype);

/// The tiles that should be fastest for these batches, rows, columns and terms.
MatmulTiles choose_tiles(const gl::Capabilities& device, DType dtype,
                         const std::array<int64_t, 4>& extent);

}  // namespace runnel
