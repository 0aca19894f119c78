// Drags atoms along the stroke, or cools them where it erases.
void update() {
    vec3 push = brush.value * brush.strength * brush.motion;
    next.velocity = brush.erases ? 0.8 * velocity : velocity + push / max(1.0, length(push));
}
