// Combines one `acc` from each thread of a group, in a fixed order. The including file defines
// `acc`, neutral() and combine(). Every thread of the group must make the call.
//
// block_scan is an exclusive scan. block_total reduces, and only thread 0 gets its result.

#if $SHUFFLES
// Each warp of 32 threads scans by shuffles, and then the eight warps are joined.
shared acc block_slots[8];

int from_below(int value, uint lanes) { return subgroupShuffleUp(value, lanes); }
float from_below(float value, uint lanes) { return subgroupShuffleUp(value, lanes); }
vec2 from_below(vec2 value, uint lanes) { return subgroupShuffleUp(value, lanes); }
double from_below(double value, uint lanes) {
    return packDouble2x32(subgroupShuffleUp(unpackDouble2x32(value), lanes));
}
dvec2 from_below(dvec2 value, uint lanes) {
    return dvec2(from_below(value.x, lanes), from_below(value.y, lanes));
}
dvec4 from_below(dvec4 value, uint lanes) {
    return dvec4(from_below(value.xy, lanes), from_below(value.zw, lanes));
}

// An inclusive scan within each warp. It also stores each warp's total in block_slots.
acc scan_warps(int thread, acc sum) {
#each LEVEL < 5
    acc below$LEVEL = from_below(sum, 1u << $LEVEL);
    if ((thread & 31) >= 1 << $LEVEL) sum = combine(below$LEVEL, sum);
#end
    if ((thread & 31) == 31) block_slots[thread >> 5] = sum;
    meet();
    return sum;
}

acc block_scan(int thread, acc own) {
    acc in_warp = from_below(scan_warps(thread, own), 1u);
    acc before = neutral();
#each WARP < 7
    if (thread >> 5 > $WARP) before = combine(before, block_slots[$WARP]);
#end
    return (thread & 31) == 0 ? before : combine(before, in_warp);
}

acc block_total(int thread, acc own) {
    scan_warps(thread, own);
    acc total = neutral();
    if (thread == 0) {
#each WARP < 8
        total = combine(total, block_slots[$WARP]);
#end
    }
    return total;
}
#else
// Sixteen threads each take a run of sixteen, and then the runs are joined.
// A spare slot ends each run, which also keeps the runs in different banks.
shared acc block_slots[16 * 17];

acc block_scan(int thread, acc own) {
    int run = thread >> 4;
    block_slots[thread + run] = own;
    meet();
    if (thread < 16) {
        acc sum = neutral();
        for (int at = 17 * thread; at < 17 * thread + 16; ++at) {
            acc value = block_slots[at];
            block_slots[at] = sum;
            sum = combine(sum, value);
        }
        block_slots[17 * thread + 16] = sum;
    }
    meet();
    acc before = neutral();
    for (int other = 0; other < run; ++other) before = combine(before, block_slots[17 * other + 16]);
    return combine(before, block_slots[thread + run]);
}

acc block_total(int thread, acc own) {
    block_slots[thread] = own;
    meet();
    acc sum = own;
    if (thread < 16) {
        for (int at = 1; at < 16; ++at) sum = combine(sum, block_slots[thread + 16 * at]);
        block_slots[thread] = sum;
    }
    meet();
    if (thread == 0) {
        for (int at = 1; at < 16; ++at) sum = combine(sum, block_slots[at]);
    }
    return sum;
}
#endif
