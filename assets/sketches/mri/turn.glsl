// Conjugate gradients on (F^H F + lambda W^H W) image = F^H d, where W takes differences. The new
// direction is the residual, less what it shares with the last one under the matrix.
void update() {
    next.direction = rest - (curvature > 1e-30 ? overlap / curvature : 0.0) * direction;
}
