// The first microbes land anywhere.
void update() {
    next.position = side * vec2(random(), random());
    next.energy = 0.5;
}
