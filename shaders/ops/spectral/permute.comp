// STAGE 0 gives each index its place, by its key. STAGE 1 moves a matrix's rows and columns there
// and balances it. STAGE 2 undoes both for the rows of its eigenvectors.

uniform int size;

void run_group(int group, int thread) {
    int index = group * threads + thread;
#if $STAGE == 0
    if (index >= keys_size) return;
    int first = index / size * size;
    int key = keys_at(index);
    int place = 0;
    for (int other = first; other < first + size; ++other) {
        place += int(keys_at(other) < key || (keys_at(other) == key && other < index));
    }
    places_put(index, place);
#else
    if (index >= a_size) return;
    int row = index / size;
    int first = row / size * size;
    int column = index % size;
    int moved_row = (first + places_at(row)) * size;
#if $STAGE == 1
    dvec2 value = times_two_to(widened(a_at(index)), powers_at(first + column) - powers_at(row));
    result_put(moved_row + places_at(first + column), narrowed(value));
#else
    result_put(index, narrowed(times_two_to(widened(a_at(moved_row + column)), powers_at(row))));
#endif
#endif
}
