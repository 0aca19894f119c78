// Where each key starts, if `keys` are taken in their sorted `order`.

int start_of(uint key) {
    int low = 0;
    for (int high = order_size; low < high;) {
        int middle = low + (high - low) / 2;
        if (keys_at(order_at(middle)) < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
