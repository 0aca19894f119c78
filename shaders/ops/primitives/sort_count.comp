// Counts each digit in each tile.
#include "sort_digit.glsl"

shared int tally[256];

void run_group(int tile, int thread) {
    tally[thread] = 0;
    int first = tile * tile_size + thread;
#each E < 16
    uint item$E = load_item(min(first + $E * threads, x_size - 1));
#end
    barrier();
#each E < 16
    if (first + $E * threads < x_size) atomicAdd(tally[digit_of(item$E)], 1);
#end
    barrier();
    counts_put(thread * tiles + tile, tally[thread]);
}
