// Paints rock of the brush's velocity, or water, but nothing too fast for the time step.
void update() {
    next.velocity = min(brush.erases ? 1500.0 : brush.value, 0.55 * spacing / dt);
}
