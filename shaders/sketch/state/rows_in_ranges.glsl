// Joins some ranges of `rows`. Each is given by where it starts in the result, and in `rows`.

int element(int index) {
    int low = 0;
    for (int high = ranges_size / 2; high - low > 1;) {
        int middle = low + (high - low) / 2;
        if (ranges_at(2 * middle) <= index) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return rows_at(ranges_at(2 * low + 1) + index - ranges_at(2 * low));
}
