// Makes a bit for each element that is not 0, and counts the bits of each tile of 32 * 256 elements.
// Threads read neighboring elements, and then transpose their bits so that a word has 32 neighbors.
#define rn_acc int
int rn_neutral() { return 0; }
int rn_combine(int a, int b) { return a + b; }
#include "../../compute/block.glsl"

// A spare word after each 32 keeps the runs in different banks.
shared uint columns[threads + threads / 32];

void run_group(int tile, int thread) {
    int first = tile * 32 * threads;
    int count = min(x_size - first, 32 * threads);
    uint column = 0u;
    for (int row = 0; row * threads < count; row += $BATCH) {
#each E < $BATCH
        int offset$E = (row + $E) * threads + thread;
        bool is_set$E = is_nonzero(x_at(first + min(offset$E, count - 1)));
        column |= uint(is_set$E && offset$E < count) << (row + $E);
#end
    }
    columns[thread + (thread >> 5)] = column;
    barrier();
    uint word = 0u;
    for (int bit = 0; bit < 32; ++bit) {
        word |= (columns[33 * (thread & 7) + bit] >> (thread >> 3) & 1u) << bit;
    }
    marks_put(tile * threads + thread, word);
    int total = rn_block_total(thread, bitCount(word));
    if (thread == 0) counts_put(tile, total);
}
