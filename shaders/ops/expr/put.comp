// Stores each element of x at its offset in the target. Where offsets repeat, NumPy keeps the last
// element, so two passes first find each offset's owner: STAGE 0 clears it, and 1 claims it.

void run_group(int group, int thread) {
    int index = group * threads + thread;
    if (index >= offsets_size) return;
    int offset = offsets_at(index);
#if $STAGE == 0
    owners_put(offset, 0);
#elif $STAGE == 1
    if (owners_takes(offset)) atomicMax(owners_data[owners_slot(offset)], index + 1);
#else
#if $OWNED
    if (!owners_takes(offset) || owners_at(offset) != index + 1) return;
#endif
    target_put(offset, x_at(index));
#endif
}
