// The Jacobi preconditioner. Where no positive diagonal is found, 1 leaves the row as it is.
values_type element(int row) {
    int low = clamp(offsets_at(row), 0, columns_size);
    int end = clamp(offsets_at(row + 1), low, columns_size);
    for (int high = end; low < high;) {
        int middle = low + (high - low) / 2;
        if (columns_at(middle) < row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = low < end && columns_at(low) == row && values_at(low) > 0.0;
    return found ? rn_quotient(values_type(1), values_at(low)) : 1.0;
}
