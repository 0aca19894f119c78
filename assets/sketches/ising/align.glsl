// Turns spins up, or down where it erases.
void update() {
    next.spin = brush.erases != (brush.value < 0.0) ? -1 : 1;
}
