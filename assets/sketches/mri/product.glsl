void update() {
    vec2 rough = 4.0 * direction - direction(-1, 0) - direction(1, 0) - direction(0, -1) - direction(0, 1);
    next.product = padded.at(cell + size) + lambda * rough;
}
