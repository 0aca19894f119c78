// The kernel is centred in its grid, so the convolution lies in the far corner.
void update() {
    vec2 rough = 4.0 * image - image(-1, 0) - image(1, 0) - image(0, -1) - image(0, 1);
    next.rest = padded.at(cell + size) - lambda * rough;
}
