// Moves the chosen rows to the front, and zeros the rest. `ranks` is the running count of chosen
// rows.
uniform int row_size;

void run_group(int group, int thread) {
    int index = group * threads + thread;
    int count = ranks_size == 0 ? 0 : ranks_at(ranks_size - 1);
    if (index == 0) count_put(0, count);
#if $STARTS
    if (index >= count && index < starts_size) starts_put(index, ranks_size);
#endif
    if (index >= x_size) return;
    int row = index / row_size;
    int before = row == 0 ? 0 : ranks_at(row - 1);
    if (row >= count) result_put(index, result_type(0));
    if (ranks_at(row) == before) return;
    result_put(index - (row - before) * row_size, x_at(index));
#if $STARTS
    starts_put(before, row);
#endif
}
