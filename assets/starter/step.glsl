// The heat equation, by forward Euler with the 5-point Laplacian. Stable while rate <= 0.25.
//
// update() runs on every cell. `u` is the cell's value before the step, u(dx, dy) is a
// neighbour's, and next.u is the value after it.
void update() {
    float laplacian = u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4.0 * u;
    next.u = u + rate * laplacian;

    // These two work with --debug, and cost nothing without it.
    assert(!isinf(next.u), "u was %g", u);
    if (cell == grid_size / 2 && step_index % 50 == 0) printf("the middle is at %.4f", next.u);
}
