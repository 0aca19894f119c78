// Combines one `rn_acc` from each of a group's 256 threads, in a fixed order. The including file
// defines `rn_acc`, rn_neutral() and rn_combine(). Every thread of the group must make the call.
//
// rn_block_scan is an exclusive scan. rn_block_total reduces, and only thread 0 gets its result.
// barrier() alone orders shared memory; memoryBarrierShared would also wait for loads in flight.

#if $SHUFFLES
// Each warp of 32 threads scans by shuffles, and then the eight warps are joined.
shared rn_acc rn_block_slots[8];

int rn_from_below(int value, uint lanes) { return subgroupShuffleUp(value, lanes); }
uint rn_from_below(uint value, uint lanes) { return subgroupShuffleUp(value, lanes); }
ivec2 rn_from_below(ivec2 value, uint lanes) { return subgroupShuffleUp(value, lanes); }
uvec2 rn_from_below(uvec2 value, uint lanes) { return subgroupShuffleUp(value, lanes); }
float rn_from_below(float value, uint lanes) { return subgroupShuffleUp(value, lanes); }
vec2 rn_from_below(vec2 value, uint lanes) { return subgroupShuffleUp(value, lanes); }
double rn_from_below(double value, uint lanes) {
    return packDouble2x32(subgroupShuffleUp(unpackDouble2x32(value), lanes));
}
dvec2 rn_from_below(dvec2 value, uint lanes) {
    return dvec2(rn_from_below(value.x, lanes), rn_from_below(value.y, lanes));
}
dvec4 rn_from_below(dvec4 value, uint lanes) {
    return dvec4(rn_from_below(value.xy, lanes), rn_from_below(value.zw, lanes));
}

// An inclusive scan within each warp. It also stores each warp's total in rn_block_slots.
rn_acc rn_scan_warps(int thread, rn_acc sum) {
#each LEVEL < 5
    rn_acc below$LEVEL = rn_from_below(sum, 1u << $LEVEL);
    if ((thread & 31) >= 1 << $LEVEL) sum = rn_combine(below$LEVEL, sum);
#end
    if ((thread & 31) == 31) rn_block_slots[thread >> 5] = sum;
    barrier();
    return sum;
}

rn_acc rn_block_scan(int thread, rn_acc own) {
    rn_acc in_warp = rn_from_below(rn_scan_warps(thread, own), 1u);
    rn_acc before = rn_neutral();
#each WARP < 7
    if (thread >> 5 > $WARP) before = rn_combine(before, rn_block_slots[$WARP]);
#end
    return (thread & 31) == 0 ? before : rn_combine(before, in_warp);
}

rn_acc rn_block_total(int thread, rn_acc own) {
    rn_scan_warps(thread, own);
    rn_acc total = rn_neutral();
    if (thread == 0) {
#each WARP < 8
        total = rn_combine(total, rn_block_slots[$WARP]);
#end
    }
    return total;
}
#else
// Sixteen threads each take a run of sixteen, and then the runs are joined.
// A spare slot ends each run, which also keeps the runs in different banks.
shared rn_acc rn_block_slots[16 * 17];

rn_acc rn_block_scan(int thread, rn_acc own) {
    int run = thread >> 4;
    rn_block_slots[thread + run] = own;
    barrier();
    if (thread < 16) {
        rn_acc sum = rn_neutral();
        for (int at = 17 * thread; at < 17 * thread + 16; ++at) {
            rn_acc value = rn_block_slots[at];
            rn_block_slots[at] = sum;
            sum = rn_combine(sum, value);
        }
        rn_block_slots[17 * thread + 16] = sum;
    }
    barrier();
    rn_acc before = rn_neutral();
    for (int other = 0; other < run; ++other) {
        before = rn_combine(before, rn_block_slots[17 * other + 16]);
    }
    return rn_combine(before, rn_block_slots[thread + run]);
}

rn_acc rn_block_total(int thread, rn_acc own) {
    rn_block_slots[thread] = own;
    barrier();
    rn_acc sum = own;
    if (thread < 16) {
        for (int at = 1; at < 16; ++at) sum = rn_combine(sum, rn_block_slots[thread + 16 * at]);
        rn_block_slots[thread] = sum;
    }
    barrier();
    if (thread == 0) {
        for (int at = 1; at < 16; ++at) sum = rn_combine(sum, rn_block_slots[at]);
    }
    return sum;
}
#endif
