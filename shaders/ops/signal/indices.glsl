// Each element's own flat index.
int element(int index) { return index; }
