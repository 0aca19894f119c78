// The simultaneous iterative reconstruction technique: a ray's misfit is shared evenly along its
// chord through the circle that the scan sees. It converges while relaxation < 2.
void update() {
    float radius = 0.5 * float(size), aside = float(cell.y - size / 2);
    float chord = 2.0 * sqrt(max(radius * radius - aside * aside, 0.0));
    next.misfit = (sinogram - misfit) / (chord + 2.0);
}
