// A spiral of hot discs that grow outwards, on a cold sheet.
void update() {
    vec2 at = (vec2(cell) + 0.5 - 0.5 * vec2(grid_size)) / float(min(grid_size.x, grid_size.y));
    for (int disc = 1; disc <= 24; ++disc) {
        float angle = 2.39996 * float(disc);
        float reach = sqrt(float(disc) / 24.0);
        vec2 centre = 0.4 * reach * vec2(cos(angle), sin(angle));
        if (distance(at, centre) < 0.05 * reach) next.u = 1.0;
    }
}
