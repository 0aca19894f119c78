// A weighted mean with no symmetry, which would hide a neighbour taken from the wrong side.
void update() {
    next.u = 0.015625 * (23.0 * u + 13.0 * u(-1, 0, 0) + 3.0 * u(1, 0, 0) + 7.0 * u(0, -1, 0) +
                         11.0 * u(0, 1, 0) + 2.0 * u(0, 0, -1) + 5.0 * u(0, 0, 1));
}
