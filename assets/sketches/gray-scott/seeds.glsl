// Food everywhere, and a spiral of noisy drops of v.
void update() {
    vec2 at = vec2(cell) + 0.5 - 0.5 * vec2(grid_size);
    next.u = 1.0;
    for (int drop = 0; drop < 13; ++drop) {
        float angle = 2.39996 * float(drop);
        vec2 centre = 0.4 * vec2(grid_size) * sqrt(float(drop) / 13.0) * vec2(cos(angle), sin(angle));
        if (distance(at, centre) < 7.0) {
            next.u = 0.5;
            next.v = 0.2 + 0.1 * random();
        }
    }
}
