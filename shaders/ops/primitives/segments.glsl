// Reduces the terms between each pair of offsets. Terms and row ends form one list, which is cut
// into equal tiles, so neither a long row nor many empty ones unbalance the work (the merge path of
// Merrill and Garland). Row r ends at place offsets[r + 1] + r of that list.
const int tile_size = threads * $PERTHREAD;

uniform int term_count;

#include "combiner.glsl"

void finish(int row, int terms, rn_acc sum) {
#if $MEAN
    sum = rn_mean(sum, max(terms, 1));
#endif
    result_put(row, terms == 0 ? result_type(0) : rn_narrowed(rn_end(sum)));
}
