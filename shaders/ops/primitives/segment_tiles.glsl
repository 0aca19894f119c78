// For each tile of segments.glsl, finds how many rows end before it, by binary search.
uniform int term_count;
uniform int tile_size;

int element(int tile) {
    int high = offsets_size - 1;
    if (tile == 0 && (offsets_at(0) != 0 || offsets_at(high) != term_count)) raise_alarm();
    int low = 0;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (offsets_at(middle + 1) + middle < tile * tile_size) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
