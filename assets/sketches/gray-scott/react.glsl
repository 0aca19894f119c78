// The Gray-Scott reaction U + 2V -> 3V, by forward Euler with a time step of 1 and the 5-point
// Laplacian. Stable while 8 * diffusion + feed + v * v < 2.
void update() {
    float laplacian_u = u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4.0 * u;
    float laplacian_v = v(-1, 0) + v(1, 0) + v(0, -1) + v(0, 1) - 4.0 * v;
    float reaction = u * v * v;
    next.u = u + diffusion_u * laplacian_u - reaction + feed * (1.0 - u);
    next.v = v + diffusion_v * laplacian_v + reaction - (feed + kill) * v;
}
