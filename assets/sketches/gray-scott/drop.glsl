// A drop of v, or fresh food where it erases.
void update() {
    next.u = brush.erases ? 1.0 : 0.5;
    next.v = brush.erases ? 0.0 : brush.value;
}
