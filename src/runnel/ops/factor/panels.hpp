#pragma once

#include "runnel/ops/factor/matrices.hpp"

// LU and QR go through a matrix in blocks of columns, and apply each block to the rest by matmuls.
// A block is factored a panel at a time. A panel is as wide as one team's registers allow, so that
// its steps wait only for barriers, and it costs two launches: one to factor it, and one to apply
// it to the rest of its block.

namespace runnel::factor {

/// The columns of a block, and the rows of the largest triangle that one launch solves.
constexpr int64_t block_width = 128;

/// The threads of a team that has one for each row: a power of two, up to `max_team`.
int64_t team_for(int64_t rows, int64_t max_team);
/// How many elements a thread can keep in registers.
int64_t cells_per_thread(const gl::Capabilities& device, DType dtype);

struct PanelLayout {
    int64_t team;
    /// 0 if the panel is too tall for registers. It is then one column, which stays in memory.
    int64_t rows_per_thread;
    int64_t width;
};

/// The layout for the panel at this row and column of the matrices.
PanelLayout lay_out_panel(const gl::Capabilities& device, const Matrices& a, int64_t first,
                          int64_t max_width);

/// The length of the first half when a recursion splits `size`: a multiple of `leaf` if it can be.
int64_t first_half(int64_t size, int64_t leaf);

}  // namespace runnel::factor
