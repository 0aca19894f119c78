// Water over folded sediments, with a dome of salt.
void update() {
    vec2 at = vec2(cell) / vec2(grid_size);
    float bed = at.y + 0.05 * sin(7.0 * at.x) * at.y + 0.08 * (at.x - 0.5);
    next.velocity = bed < 0.2 ? 1500.0 : bed < 0.42 ? 2100.0 : bed < 0.66 ? 2800.0 : 3500.0;
    if (length((at - vec2(0.66, 0.62)) / vec2(0.1, 0.22)) < 1.0) next.velocity = 4500.0;
}
