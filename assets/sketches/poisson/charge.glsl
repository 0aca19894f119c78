// Adds charge, or charge of the other sign where it erases.
void update() {
    next.f = f + 0.2 * brush.strength * (brush.erases ? -brush.value : brush.value);
}
