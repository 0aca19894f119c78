// The eigenvalues of the finished blocks.
#include "schur_blocks.glsl"

dvec2 element(int index) {
    first_entry = index / size * size * size;
    int row = index % size;
    int top = block_of(row);
    if (!starts_pair(top)) return widened(h(row, row));
    dvec4 offsets = pair_offsets(top);
    return widened(h(top + 1, top + 1)) + (row == top ? offsets.xy : offsets.zw);
}
