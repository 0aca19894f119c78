// A microbe feeds on the cell beneath it. It divides when it has enough energy, and dies when it
// has none. Each has at most one child a step, so below half the capacity there is always room.
void update() {
    ivec2 beneath = ivec2(floor(position));
    mouths.add(beneath, 1u);
    next.energy = min(energy + nourishment * appetite * food.at(beneath) - upkeep, 1.0);
    if (next.energy <= 0.0) die();
    if (next.energy == 1.0 && 2 * microbes <= n) {
        next.energy = child.energy = 0.5;
        float angle = 2.0 * pi * random();
        child.position += 0.3 * vec2(cos(angle), sin(angle));
        spawn(microbes);
    }
}
