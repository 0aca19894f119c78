void update() {
    next.padded = max(cell.x, cell.y) < size ? direction.at(cell) : vec2(0.0);
}
