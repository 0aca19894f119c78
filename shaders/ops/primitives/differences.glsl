// The difference between each element and the next.
int element(int index) {
    return x_at(index + 1) - x_at(index);
}
