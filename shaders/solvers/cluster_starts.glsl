// Where each cluster starts among the points in the order of their labels.
int element(int cluster) {
    int low = 0;
    for (int high = order_size; low < high;) {
        int middle = low + (high - low) / 2;
        if (labels_at(order_at(middle)) < uint(cluster)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
