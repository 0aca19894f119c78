// Diffusion by forward Euler and the isotropic 9-point Laplacian. Stable for rate <= 3/8.
void update() {
    float sides = u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1);
    float corners = u(-1, -1) + u(1, -1) + u(-1, 1) + u(1, 1);
    next.u = u + rate / 6.0 * (4.0 * sides + corners - 20.0 * u);
}
