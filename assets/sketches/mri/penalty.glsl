// Adds the penalty on u's roughness to a convolution, or takes it away. The kernel is centred in its
// grid, so the convolution lies in the far corner.
void update() {
    vec2 rough = 4.0 * u - u(-1, 0) - u(1, 0) - u(0, -1) - u(0, 1);
    next.result = padded.at(cell + size) + way * lambda * rough;
}
