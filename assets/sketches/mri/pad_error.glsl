// The scan's data d are F times the truth, so F^H d - F^H F image is one convolution.
void update() {
    bool inside = max(cell.x, cell.y) < size;
    next.padded = inside ? vec2(truth.at(cell), 0.0) - image.at(cell) : vec2(0.0);
}
