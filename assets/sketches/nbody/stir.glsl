// Pushes stars along the stroke, or slows them where it erases.
void update() {
    next.velocity = brush.erases ? 0.8 * velocity
                                 : velocity + 3.0 * brush.value * brush.strength * brush.motion;
}
