// Combines one `rn_acc` from each of a group's 256 threads, in a fixed order. The including file
// defines `rn_acc`, rn_neutral() and rn_combine(). Every thread of the group must make the call.
//
// rn_block_scan is an exclusive scan. rn_block_total reduces, and only thread 0 gets its result.
// barrier() alone orders shared memory; memoryBarrierShared would also wait for loads in flight.

#if $SHUFFLELANES
// Each run of threads that can shuffle scans its own values, and then the runs are joined.
const int rn_last_lane = $SHUFFLELANES - 1;
const int rn_runs = 256 / $SHUFFLELANES;
shared rn_acc rn_block_slots[rn_runs];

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

// An inclusive scan within each run. It also stores each run's total in rn_block_slots.
rn_acc rn_scan_runs(int thread, rn_acc sum) {
#each LEVEL < 6
#if $SHUFFLELANES > 1 << $LEVEL
    rn_acc below$LEVEL = rn_from_below(sum, 1u << $LEVEL);
    if ((thread & rn_last_lane) >= 1 << $LEVEL) sum = rn_combine(below$LEVEL, sum);
#endif
#end
    if ((thread & rn_last_lane) == rn_last_lane) rn_block_slots[uint(thread) / $SHUFFLELANESu] = sum;
    barrier();
    return sum;
}

// Combines the totals of the first runs. Unrolled, many of them would be slow to compile.
rn_acc rn_join_runs(int count) {
    rn_acc total = rn_neutral();
#if $SHUFFLELANES >= 32
#each RUN < 8
#if $RUN < 256 / $SHUFFLELANES
    if ($RUN < count) total = rn_combine(total, rn_block_slots[$RUN]);
#endif
#end
#else
    for (int run = 0; run < count; ++run) total = rn_combine(total, rn_block_slots[run]);
#endif
    return total;
}

rn_acc rn_block_scan(int thread, rn_acc own) {
    rn_acc in_run = rn_from_below(rn_scan_runs(thread, own), 1u);
    rn_acc before = rn_join_runs(int(uint(thread) / $SHUFFLELANESu) & (rn_runs - 1));
    return (thread & rn_last_lane) == 0 ? before : rn_combine(before, in_run);
}

rn_acc rn_block_total(int thread, rn_acc own) {
    rn_scan_runs(thread, own);
    return thread == 0 ? rn_join_runs(rn_runs + thread) : rn_neutral();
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
