// Finishes the rows that cross tiles. A thread takes the row that ends in its tile, unless that
// spans over 32 tiles: then the whole group does.
#include "segments.glsl"
#include "../../compute/block.glsl"

// The tiles in which rows longer than 32 tiles end. At most one ends in any 32 tiles.
shared int long_ends[threads / 32];

// The tile that holds the first term of this tile's first row.
int first_tile_of(int tile) {
    int row = tile_rows_at(tile);
    return clamp((offsets_at(row) + row) / tile_size, 0, tile);
}

rn_acc tails_from(int first, int tile, int stride) {
    rn_acc sum = rn_neutral();
    for (int at = first; at < tile; at += stride) sum = rn_combine(sum, parts_at(2 * at + 1));
    return sum;
}

void finish_with_head(int tile, rn_acc tails) {
    int row = tile_rows_at(tile);
    finish(row, offsets_at(row + 1) - offsets_at(row), rn_combine(tails, parts_at(2 * tile)));
}

void run_group(int group, int thread) {
    if (thread < threads / 32) long_ends[thread] = -1;
    barrier();
    int tile = group * threads + thread;
    if (tile < tile_rows_size - 1 && tile_rows_at(tile + 1) > tile_rows_at(tile)) {
        int first = first_tile_of(tile);
        if (tile - first > 32) {
            long_ends[thread / 32] = tile;
        } else if (first < tile) {
            finish_with_head(tile, tails_from(first, tile, 1));
        }
    }
    for (int slot = 0; slot < threads / 32; ++slot) {
        barrier();
        int end = long_ends[slot];
        if (end < 0) continue;
        rn_acc tails = rn_block_total(thread, tails_from(first_tile_of(end) + thread, end, threads));
        if (thread == 0) finish_with_head(end, tails);
    }
}
