// Combines one `acc` from each thread of a group, in a fixed order and with no subgroup operation.
// Sixteen threads each take a run of sixteen, and then the runs are joined. The includer defines
// `acc`, neutral() and combine(). Every thread of the group must make the call.

// A spare slot ends each run, which also keeps the runs in different banks.
shared acc block_slots[16 * 17];

// What the threads before this one hold together.
acc block_scan(int thread, acc own, out acc total) {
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
    total = neutral();
    for (int other = 0; other < 16; ++other) {
        if (other == run) before = total;
        total = combine(total, block_slots[17 * other + 16]);
    }
    return combine(before, block_slots[thread + run]);
}

// Only thread 0 gets the total.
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
