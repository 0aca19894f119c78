// An emitter of one cell: now and then a spore lands, even in an empty dish.
void update() {
    child.position = side * vec2(random(), random());
    child.energy = 0.5;
    if (random() < spores && microbes < n) spawn(microbes);
}
