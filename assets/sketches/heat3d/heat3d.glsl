// The heat equation by forward Euler and the 7-point Laplacian. Stable for rate <= 1/6.
// A clamped boundary repeats the edge cell, so no heat crosses it.
void update() {
    float around = u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1);
    next.u = u + rate * (around - 6.0 * u);
}
