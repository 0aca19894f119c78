// The blocks of one row, less the terms of rank one that join them to their neighbors.
#include "merge.glsl"

void run_group(int group, int thread) {
    int block = group * threads + thread;
    if (block >= values_size) return;
    ivec2 rows = rows_of(block);
    double value = padding;
    if (rows.y > 0) {
        value = diagonal_at(block, rows.x) - abs(coupling_at(block, rows.x)) -
                abs(coupling_at(block, rows.x + 1));
    }
    values_put(block, value);
    vectors_put(block, real(1));
}
