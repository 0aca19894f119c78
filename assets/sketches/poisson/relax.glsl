// Red-black successive over-relaxation of the 5-point Laplacian. It converges for 0 < omega < 2.
void update() {
    if (((cell.x + cell.y) & 1) != repeat_index) return;
    double balanced = 0.25 * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) + spacing * spacing * f);
    next.u = u + omega * (balanced - u);
}
