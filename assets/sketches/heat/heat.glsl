// The heat equation by forward Euler and the 5-point Laplacian. Stable for rate <= 1/4.
void update() {
    next.u = u(0, 0) + rate * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4.0 * u(0, 0));
}
