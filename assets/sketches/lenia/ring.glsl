// The kernel: a smooth bump that is 0 at the centre and at the radius. Cells on an axis count half,
// because grow.glsl reads them twice.
void update() {
    float r = length(vec2(cell)) / radius;
    float bump = r > 0.0 && r < 1.0 ? exp(4.0 - 1.0 / (r * (1.0 - r))) : 0.0;
    next.ring = bump * (cell.x == 0 || cell.y == 0 ? 0.5 : 1.0);
}
