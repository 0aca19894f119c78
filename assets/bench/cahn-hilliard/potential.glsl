// The Cahn-Hilliard equation by forward Euler; diffuse.glsl ends the step. It is stable while
// dt <= 1 / (8 + 32 gamma).
void update() {
    float laplacian = c(-1, 0) + c(1, 0) + c(0, -1) + c(0, 1) - 4.0 * c;
    next.mu = c * c * c - c - gamma * laplacian;
}
