// Lists the indices of the bits that nonzero_marks.comp set. `ends` is the running count by tiles.
#define rn_acc int
int rn_neutral() { return 0; }
int rn_combine(int a, int b) { return a + b; }
#include "../../compute/block.glsl"

shared uint words[threads];
// The place in the result of each word's first set bit.
shared int starts[threads];

void run_group(int tile, int thread) {
    uint own = marks_at(tile * threads + thread);
    words[thread] = own;
    starts[thread] = rn_block_scan(thread, bitCount(own)) + (tile == 0 ? 0 : ends_at(tile - 1));
    barrier();
    uint bit = 1u << (thread & 31);
    for (int offset = thread; offset < 32 * threads; offset += threads) {
        uint word = words[offset >> 5];
        if ((word & bit) == 0u) continue;
        result_put(starts[offset >> 5] + bitCount(word & (bit - 1u)), tile * 32 * threads + offset);
    }
}
