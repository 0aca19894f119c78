// Reduces the terms between each pair of offsets. Terms and row ends form one list, which is cut
// into equal tiles, so neither a long row nor many empty ones unbalance the work (the merge path of
// Merrill and Garland). Row r ends at place offsets[r + 1] + r of that list.
#define rn_acc $ACC
const int tile_size = 2048;

uniform int term_count;

#include "../../compute/combine.glsl"

void finish(int row, int terms, rn_acc sum) {
    result_put(row, exact_$RESULT(terms == 0 ? rn_acc(0) : $MEAN == 1 ? rn_mean(sum, terms) : sum));
}
